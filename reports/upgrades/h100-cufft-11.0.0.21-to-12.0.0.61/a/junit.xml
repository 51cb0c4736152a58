<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gpuqual" tests="24" failures="0" errors="0" skipped="0">
    <testcase classname="gpuqual" name="verdict"><system-out>PASS: 23 of 23 cases checked (0 failed, 0 errors, 0 skipped, 23 timed); NVIDIA H100 80GB HBM3, driver 580.178.04</system-out></testcase>
    <testcase classname="fft" name="fft/c2c/f32/513x513x513"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/256x256x256"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4096x4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/1080x1920"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/16777216"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/1048573"></testcase>
    <testcase classname="fft" name="fft/r2c/f32/64x64/batch=3096"></testcase>
    <testcase classname="fft" name="fft/r2c/f64/64x64/batch=3096"></testcase>
    <testcase classname="fft" name="fft/c2r/f32/64x64/batch=3096"></testcase>
    <testcase classname="fft" name="fft/c2r/f64/64x64/batch=3096"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4096/batch=4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/360/batch=32768"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/131/batch=32768"></testcase>
    <testcase classname="fft" name="fft/c2c/f64/4096/batch=4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f64/360/batch=32768"></testcase>
    <testcase classname="fft" name="fft/c2c/f64/131/batch=32768"></testcase>
    <testcase classname="fft" name="fft/r2c/f32/4096/batch=4096"></testcase>
    <testcase classname="fft" name="fft/r2c/f32/360/batch=32768"></testcase>
    <testcase classname="fft" name="fft/r2c/f32/131/batch=32768"></testcase>
    <testcase classname="fft" name="fft/r2c/f64/4096/batch=4096"></testcase>
    <testcase classname="fft" name="fft/r2c/f64/360/batch=32768"></testcase>
    <testcase classname="fft" name="fft/r2c/f64/131/batch=32768"></testcase>
    <testcase classname="machine" name="machine/copy"></testcase>
  </testsuite>
</testsuites>
