<!-- Composed: a fixture whose tear-down fails gives no message. -->
<test-results name="Shop.dll" total="4" errors="1" failures="1" invalid="1">
  <test-suite type="Assembly" name="Shop.dll" executed="True" result="Failure" success="False">
    <results>
      <test-case name="Shop.Cart.Rounds(1.5d)" executed="True" result="Failure" success="False">
        <failure><message>Expected: 2.0d</message><stack-trace>at Shop.Cart.Rounds</stack-trace></failure>
      </test-case>
      <test-case name="Shop.Cart.Throws" executed="True" result="Error" success="False"><failure><message>System.Exception : empty</message></failure></test-case>
      <test-case name="Shop.Cart.Takes" executed="False" result="NotRunnable"><reason><message>No arguments were provided</message></reason></test-case>
      <test-case name="Shop.Cart.Unsure" executed="True" result="Inconclusive" success="False"/>
      <test-case name="Shop.Cart.Later" executed="False" result="Ignored"/>
      <test-suite type="TestFixture" name="Till" executed="True" result="Failure" success="False">
        <results><test-case name="Shop.Till.Opens" executed="True" result="Success" success="True"/></results>
      </test-suite>
    </results>
  </test-suite>
</test-results>
