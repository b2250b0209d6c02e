<!-- Composed: what is a flake, and what only looks like one. -->
<testsuites>
  <testsuite name="api">
    <testcase name="twin"><failure>first try</failure></testcase>
    <testcase name="twin"/>
    <testcase name="retried"><flakyFailure><stackTrace>reset</stackTrace></flakyFailure></testcase>
    <testcase name="rerun">
      <failure>one</failure>
      <rerunFailure><stackTrace>two</stackTrace><system-out>printed</system-out></rerunFailure>
    </testcase>
    <testcase name="twice"><failure>one</failure></testcase>
    <testcase name="twice"><failure>two</failure></testcase>
    <testcase name="twice"><skipped/></testcase>
    <testcase classname="A" name="namesake"><failure>in A</failure></testcase>
    <testcase classname="B" name="namesake"/>
    <testcase><failure>nameless</failure></testcase>
    <testcase/>
  </testsuite>
  <testsuite name="other"><testcase name="twice"/></testsuite>
  <testsuite name="ui" hostname="firefox"><testcase name="loads"><failure>blank</failure></testcase></testsuite>
  <testsuite name="ui" hostname="webkit"><testcase name="loads"/></testsuite>
</testsuites>
