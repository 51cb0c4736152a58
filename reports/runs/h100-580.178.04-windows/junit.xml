<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gpuqual" tests="9" failures="0" errors="0" skipped="0">
    <testcase classname="gpuqual" name="verdict"><system-out>PASS: 8 of 8 cases checked (0 failed, 0 errors, 0 skipped, 8 timed); NVIDIA H100 80GB HBM3, driver 580.178.04</system-out></testcase>
    <testcase classname="windows" name="windows/extract/f64/2353x1430"></testcase>
    <testcase classname="windows" name="windows/extract/f64/2353x1430/impl=loop"></testcase>
    <testcase classname="windows" name="windows/extract/f64/2353x1430/impl=cpu"></testcase>
    <testcase classname="windows" name="windows/correlate/f32/2353x1430"></testcase>
    <testcase classname="windows" name="windows/correlate/f32/2353x1430/impl=fused"></testcase>
    <testcase classname="windows" name="windows/correlate/f32/2353x1430/impl=fftw"></testcase>
    <testcase classname="machine" name="machine/copy"></testcase>
    <testcase classname="machine" name="machine/fma/f32"></testcase>
  </testsuite>
</testsuites>
