<!-- Composed: each way in which a runner says how a test ended. -->
<testsuites>
  <testsuite name="shop">
    <testsuite name="basket">
      <testcase classname="Basket" name="passes"/>
      <testcase classname="Basket" name="skips"><skipped message="later"/></testcase>
      <testcase classname="Basket" name="is disabled" status="disabled"/>
      <testcase classname="Basket" name="totals a café">
        <system-out>opened the till</system-out>
        <failure message="want 3">got 4, want 3
  at basket.js:12</failure>
      </testcase>
    </testsuite>
    <testcase name="errs"><skipped/><error message="set-up broke">no database</error></testcase>
    <testcase name="has only a type"><error type="TimeoutError"/></testcase>
    <testcase name="has only a status" status="failed"/>
    <testcase name="informs"><failure>*** NON-BLOCKING FAILURE: new test&#xA;too slow</failure></testcase>
    <testcase name="informs too" lifecycle="informing"><failure>too slow</failure></testcase>
  </testsuite>
  <testsuite name="output comes last">
    <testcase name="binary"><error message="exit status 1"/></testcase>
    <system-out><![CDATA[
ImportError: no module named till
]]></system-out>
  </testsuite>
  <testsuite name="fails as a whole"><error message="cannot load"/></testsuite>
  <testsuite name="only counts" tests="5" failures="1" skipped="1"/>
</testsuites>
