<!-- Composed: XML that no strict parser takes. -->
<!DOCTYPE testsuite [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]>
<j:testsuite name = 'loose'>
  <testcase name="says "hello" twice" time="1">
    <failure message="&#27;[31mred&#27;[0m">got <nil> & &b; #x1B[1mbold</failure>
  </testcase>
  <testcase name="never closes its failure"><failure>open</testcase>
  <testcase name="passes"><system-out><failure>is only text</failure></system-out></testcase>
</j:testsuite>
