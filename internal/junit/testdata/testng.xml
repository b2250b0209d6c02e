<!-- Composed: rows of data, a retry, and a configuration method that fails. -->
<testng-results total="5" passed="2" failed="1" skipped="1" retried="1">
  <suite name="all"><test name="shop">
    <class name="shop.CartTest">
      <test-method name="open" is-config="true" status="PASS"/>
      <test-method name="rows" status="FAIL">
        <exception class="java.lang.AssertionError">
          <message><![CDATA[expected [1] but found [2]]]></message>
          <full-stacktrace><![CDATA[java.lang.AssertionError: expected [1] but found [2]
at shop.CartTest.rows(CartTest.java:12)]]></full-stacktrace>
        </exception>
        <reporter-output><line>row 2</line></reporter-output>
      </test-method>
      <test-method name="rows" status="PASS"/>
      <test-method name="pays" status="SKIP" retried="true"/>
      <test-method name="pays" status="PASS"/>
    </class>
    <class name="shop.StockTest">
      <test-method name="connect" is-config="true" status="FAIL"><exception><message>no database</message></exception></test-method>
      <test-method name="counts" status="SKIP"/>
    </class>
  </test></suite>
</testng-results>
