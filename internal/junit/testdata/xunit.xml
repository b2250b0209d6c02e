<!-- Composed: escaped and plain messages, and an error in cleaning up. -->
<assemblies>
  <assembly name="/src/Shop.dll" total="5" failed="2" errors="1">
    <errors>
      <error type="test-class-cleanup" name="Shop.Till"><failure><message>still open</message></failure></error>
    </errors>
    <collection name="Test collection for Shop.Cart" total="5" failed="2">
      <test name="Shop.Cart.Totals(item: \&quot;tea\&quot;)" type="Shop.Cart" method="Totals" result="Fail" source-file="/src/Cart.cs" source-line="10">
        <output><![CDATA[opened the café]]></output>
        <failure exception-type="Xunit.Sdk.EqualException">
          <message><![CDATA[Assert.Equal() Failure\r\nExpected: 3]]></message>
          <stack-trace><![CDATA[   at Shop.Cart.Totals() in C:\src\new\Cart.cs:line 12]]></stack-trace>
        </failure>
      </test>
      <test name="Shop.Cart.Totals(item: \&quot;tea\&quot;)" type="Shop.Cart" method="Totals" result="Pass"/>
      <test name="Reads a list. Twice" type="Shop.Cart" method="Reads" result="Fail"><failure><message>no C:\data\new</message></failure></test>
      <test name="Shop.Cart.Later" type="Shop.Cart" result="Skip"><reason>later</reason></test>
      <test name="Shop.Cart.ByHand" type="Shop.Cart" result="NotRun"/>
    </collection>
  </assembly>
</assemblies>
