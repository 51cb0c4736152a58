<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gpuqual compare" tests="24" failures="7" errors="0" skipped="0">
    <testcase classname="gpuqual" name="verdict"><failure message="FAIL: 6 regressions (1 slower, 5 slower planning); 23 of 23 cases compared, 23 of them for speed (20 same, 1 slower, 2 faster); NVIDIA H100 80GB HBM3; cufft 11.0.0.21 -&gt; 12.0.0.61; not swapped: driver 580.178.04, gpuqual f2cb3a218744, its kernels' compiler NVIDIA 13.0.88">FAIL: 6 regressions (1 slower, 5 slower planning); 23 of 23 cases compared, 23 of them for speed (20 same, 1 slower, 2 faster); NVIDIA H100 80GB HBM3; cufft 11.0.0.21 -&gt; 12.0.0.61; not swapped: driver 580.178.04, gpuqual f2cb3a218744, its kernels' compiler NVIDIA 13.0.88</failure></testcase>
    <testcase classname="fft" name="fft/c2c/f32/513x513x513"><system-out>faster: 5.935 -&gt; 4.813 ms, -18.9% (-19.3% to -18.5%)</system-out></testcase>
    <testcase classname="fft" name="fft/c2c/f32/256x256x256"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4096x4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/1080x1920"><failure message="slower_planning: 0.6271 -&gt; 0.8992 ms, +43.4% (+35.5% to +51.7%); faster: 0.05363 -&gt; 0.05053 ms, -5.8% (-6.6% to -4.9%)">slower_planning: 0.6271 -&gt; 0.8992 ms, +43.4% (+35.5% to +51.7%); faster: 0.05363 -&gt; 0.05053 ms, -5.8% (-6.6% to -4.9%)
repeat: /tmp/gpuqual/build/bin/gpuqual ab /tmp/cuda-12.0 /usr/local/cuda-13.0 fft/c2c/f32/1080x1920</failure></testcase>
    <testcase classname="fft" name="fft/c2c/f32/16777216"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/1048573"><failure message="slower: 0.09152 -&gt; 0.0947 ms, +3.5% (+2.7% to +4.3%)">slower: 0.09152 -&gt; 0.0947 ms, +3.5% (+2.7% to +4.3%)
repeat: /tmp/gpuqual/build/bin/gpuqual ab /tmp/cuda-12.0 /usr/local/cuda-13.0 fft/c2c/f32/1048573</failure></testcase>
    <testcase classname="fft" name="fft/r2c/f32/64x64/batch=3096"><system-out>less_memory: 49.9 MiB -&gt; 0 B beyond the data; reported work area 49.9 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/r2c/f64/64x64/batch=3096"><system-out>less_memory: 99.8 MiB -&gt; 0 B beyond the data; reported work area 99.8 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/c2r/f32/64x64/batch=3096"><system-out>less_memory: 49.9 MiB -&gt; 0 B beyond the data; reported work area 49.9 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/c2r/f64/64x64/batch=3096"><system-out>less_memory: 99.8 MiB -&gt; 0 B beyond the data; reported work area 99.8 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/c2c/f32/4096/batch=4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/360/batch=32768"></testcase>
    <testcase classname="fft" name="fft/c2c/f32/131/batch=32768"><failure message="slower_planning: 0.7858 -&gt; 1.249 ms, +58.9% (+48.8% to +69.8%)">slower_planning: 0.7858 -&gt; 1.249 ms, +58.9% (+48.8% to +69.8%)
repeat: /tmp/gpuqual/build/bin/gpuqual ab /tmp/cuda-12.0 /usr/local/cuda-13.0 fft/c2c/f32/131/batch=32768</failure></testcase>
    <testcase classname="fft" name="fft/c2c/f64/4096/batch=4096"></testcase>
    <testcase classname="fft" name="fft/c2c/f64/360/batch=32768"></testcase>
    <testcase classname="fft" name="fft/c2c/f64/131/batch=32768"><failure message="slower_planning: 0.791 -&gt; 1.111 ms, +40.4% (+34.8% to +46.2%)">slower_planning: 0.791 -&gt; 1.111 ms, +40.4% (+34.8% to +46.2%)
repeat: /tmp/gpuqual/build/bin/gpuqual ab /tmp/cuda-12.0 /usr/local/cuda-13.0 fft/c2c/f64/131/batch=32768</failure></testcase>
    <testcase classname="fft" name="fft/r2c/f32/4096/batch=4096"><system-out>less_memory: 64.0 MiB -&gt; 0 B beyond the data; reported work area 64.0 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/r2c/f32/360/batch=32768"><system-out>less_memory: 45.2 MiB -&gt; 0 B beyond the data; reported work area 45.2 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/r2c/f32/131/batch=32768"><failure message="slower_planning: 1.716 -&gt; 2.841 ms, +65.6% (+59.2% to +72.3%)">slower_planning: 1.716 -&gt; 2.841 ms, +65.6% (+59.2% to +72.3%)
repeat: /tmp/gpuqual/build/bin/gpuqual ab /tmp/cuda-12.0 /usr/local/cuda-13.0 fft/r2c/f32/131/batch=32768</failure></testcase>
    <testcase classname="fft" name="fft/r2c/f64/4096/batch=4096"><system-out>less_memory: 128.1 MiB -&gt; 0 B beyond the data; reported work area 128.1 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/r2c/f64/360/batch=32768"><system-out>less_memory: 90.5 MiB -&gt; 0 B beyond the data; reported work area 90.5 MiB -&gt; 0 B</system-out></testcase>
    <testcase classname="fft" name="fft/r2c/f64/131/batch=32768"><failure message="slower_planning: 1.791 -&gt; 2.543 ms, +42.0% (+35.1% to +49.3%)">slower_planning: 1.791 -&gt; 2.543 ms, +42.0% (+35.1% to +49.3%)
repeat: /tmp/gpuqual/build/bin/gpuqual ab /tmp/cuda-12.0 /usr/local/cuda-13.0 fft/r2c/f64/131/batch=32768</failure></testcase>
    <testcase classname="machine" name="machine/copy"></testcase>
  </testsuite>
</testsuites>
