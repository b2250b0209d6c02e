<!-- Composed: tests, and fixtures that fail by themselves. -->
<test-run id="0" result="Failed" total="7" failed="3">
  <test-suite type="Assembly" name="Shop.dll" result="Failed" site="Child" failed="3">
    <failure><message><![CDATA[One or more child tests had errors]]></message></failure>
    <test-suite type="TestFixture" name="Cart(1.5)" fullname="Shop.Cart(1.5)" result="Failed" site="Child" failed="2">
      <test-case name="Totals" fullname="Shop.Cart(1.5).Totals" classname="Shop.Base" result="Failed">
        <failure>
          <message><![CDATA[  Expected: 3
  But was:  4
]]></message>
          <stack-trace><![CDATA[   at Shop.Base.Totals() in /src/Base.cs:line 12]]></stack-trace>
        </failure>
        <output><![CDATA[opened the café]]></output>
        <assertions><assertion result="Failed"><message>Expected: 3</message></assertion></assertions>
      </test-case>
      <test-case name="Waits" classname="Shop.Cart" result="Failed" label="Test exceeded Timeout value 1ms."><failure/></test-case>
      <test-case name="Adds" classname="Shop.Cart" result="Passed"/>
      <test-case name="Warns" classname="Shop.Cart" result="Warning"/>
      <test-case name="Later" classname="Shop.Cart" result="Skipped" label="Ignored"><reason><message>later</message></reason></test-case>
    </test-suite>
    <test-suite type="TestFixture" name="Stock" fullname="Shop.Stock" result="Failed" label="Error" site="SetUp" failed="1">
      <failure><message>no database</message></failure>
      <test-suite type="ParameterizedMethod" name="Counts" result="Failed" site="Parent" failed="1">
        <failure><message>OneTimeSetUp: no database</message></failure>
        <test-case name="Counts(1)" classname="Shop.Stock" result="Failed" site="Parent"><failure><message>OneTimeSetUp: no database</message></failure></test-case>
      </test-suite>
    </test-suite>
    <test-suite type="TestFixture" name="Till" fullname="Shop.Till" result="Failed" site="TearDown" failed="0">
      <failure><message>TearDown : still open</message></failure>
      <test-case name="Opens" classname="Shop.Till" result="Passed"/>
    </test-suite>
  </test-suite>
</test-run>
