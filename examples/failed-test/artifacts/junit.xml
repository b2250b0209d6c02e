<testsuite name="example.com/shop/cart" tests="4" failures="2">
  <testcase name="TestTotal"/>
  <testcase name="TestTotalWithCoupon">
    <failure>total_test.go:58: total = 1899, want 1900</failure>
  </testcase>
  <testcase name="TestCheckoutTimesOut">
    <failure>checkout_test.go:31: no reply after 50ms</failure>
  </testcase>
  <testcase name="TestCheckoutTimesOut"/>
</testsuite>
