<!-- Composed: the runner was killed while it wrote. -->
<testsuite name="cut">
  <testcase name="passes"/>
  <testcase name="fails"><failure><![CDATA[panic: out of
