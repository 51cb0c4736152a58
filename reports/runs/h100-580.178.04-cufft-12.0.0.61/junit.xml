<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gpuqual" tests="19" failures="0" errors="0" skipped="0">
    <testcase classname="gpuqual" name="verdict"><system-out>PASS: 18 of 18 cases checked (0 failed, 0 errors, 0 skipped, 18 timed); NVIDIA H100 80GB HBM3, driver 580.178.04</system-out></testcase>
    <testcase classname="machine" name="machine/copy"></testcase>
    <testcase classname="machine" name="machine/upload"></testcase>
    <testcase classname="machine" name="machine/download"></testcase>
    <testcase classname="machine" name="machine/launch"></testcase>
    <testcase classname="machine" name="machine/fma/f32"></testcase>
    <testcase classname="machine" name="machine/fma/f64"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/508x508x508"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/511x511x511"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/512x512x512"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/513x513x513"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4096x4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/8192x8192"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/134217728"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/134217729"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/1048573"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4096/batch=16384"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4099/batch=16384"></testcase>
    <testcase classname="fft" name="fft/r2c/f64/64x64/batch=3096"></testcase>
  </testsuite>
</testsuites>
