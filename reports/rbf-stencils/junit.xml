<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="gpuqual" tests="28" failures="0" errors="0" skipped="4">
    <testcase classname="gpuqual" name="verdict"><system-out>PASS: 27 of 27 cases checked (0 failed, 0 errors, 4 known, 0 skipped, 23 timed); NVIDIA H100 80GB HBM3, driver 580.178.04</system-out></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/128x128x128/k=8"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/128x128x128/budget=4294967296/k=8/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/128x128x128/k=16"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/128x128x128/budget=4294967296/k=16/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/64x64x64/k=32"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/64x64x64/budget=4294967296/k=32/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/64x64x64"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/64x64x64/budget=4294967296/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/32x32x32/k=100"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/32x32x32/budget=4294967296/k=100/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/32x32x32/k=150"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/32x32x32/budget=4294967296/k=150/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/24x24x24/k=300"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/24x24x24/budget=4294967296/k=300/impl=cublas"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/64x64x64/impl=cusolver"></testcase>
    <testcase classname="rbf" name="rbf/solve/f64/64x64x64/impl=lapack"></testcase>
    <testcase classname="rbf" name="rbf/job/f64/93x93x93"></testcase>
    <testcase classname="rbf" name="rbf/job/f64/200x200x200/points=800000"></testcase>
    <testcase classname="rbf" name="rbf/job/f64/200x200x200"></testcase>
    <testcase classname="rbf" name="rbf/stream/f64/200x200x200/k=150"></testcase>
    <testcase classname="rbf" name="rbf/search/f64/200x200x200"></testcase>
    <testcase classname="dense" name="dense/xgetrf/f64/3/data=nan_example"><skipped message="known failure: nan_lost is 1 against a limit of 0 in execution 1; nan_lost is 1 against a limit of 0 in execution 2; a known issue of cusolver 12.0.4.66: cusolverDnXgetrf turns a NaN below the diagonal into a multiplier of 0, and returns finite factors with info 0. (source: https://github.com/pytorch/pytorch/issues/173638; listed at fixtures/known_issues/issues.txt:24)">known failure: nan_lost is 1 against a limit of 0 in execution 1; nan_lost is 1 against a limit of 0 in execution 2; a known issue of cusolver 12.0.4.66: cusolverDnXgetrf turns a NaN below the diagonal into a multiplier of 0, and returns finite factors with info 0. (source: https://github.com/pytorch/pytorch/issues/173638; listed at fixtures/known_issues/issues.txt:24)</skipped></testcase>
    <testcase classname="dense" name="dense/xgetrf/f64/2/data=subnormal_example"><skipped message="known failure: wrong_info is 1 against a limit of 0 in execution 1; wrong_info is 1 against a limit of 0 in execution 2; a known issue of cusolver 12.0.4.66: cusolverDnXgetrf calls a matrix singular if the reciprocal of a pivot overflows. (source: A plain call on diag(1e-310, 1) gives NaN factors and info 2.; listed at fixtures/known_issues/issues.txt:42)">known failure: wrong_info is 1 against a limit of 0 in execution 1; wrong_info is 1 against a limit of 0 in execution 2; a known issue of cusolver 12.0.4.66: cusolverDnXgetrf calls a matrix singular if the reciprocal of a pivot overflows. (source: A plain call on diag(1e-310, 1) gives NaN factors and info 2.; listed at fixtures/known_issues/issues.txt:42)</skipped></testcase>
    <testcase classname="dense" name="dense/getrf/f64/2/data=subnormal_example"><skipped message="known failure: not_finite is 1 against a limit of 0 in execution 1; not_finite is 1 against a limit of 0 in execution 2; a known issue of cublas 13.1.0.3: getrfBatched returns NaN factors with info 0 for a pivot whose reciprocal overflows. (source: https://github.com/pytorch/pytorch/issues/73622; listed at fixtures/known_issues/issues.txt:33)">known failure: not_finite is 1 against a limit of 0 in execution 1; not_finite is 1 against a limit of 0 in execution 2; a known issue of cublas 13.1.0.3: getrfBatched returns NaN factors with info 0 for a pivot whose reciprocal overflows. (source: https://github.com/pytorch/pytorch/issues/73622; listed at fixtures/known_issues/issues.txt:33)</skipped></testcase>
    <testcase classname="dense" name="dense/getrf/f64/16/batch=7/data=singular"><skipped message="known failure: ratio is 7.15e+14 against a limit of 30 in execution 1; residual is 2.7e+15 against a limit of 4 in execution 1; bad_pivots is 1 against a limit of 0 in execution 1; ratio is 1.04e+15 against a limit of 30 in execution 2; residual is 3.98e+15 against a limit of 4 in execution 2; bad_pivots is 1 against a limit of 0 in execution 2; a known issue of cublas 13.1.0.3: getrfBatched stops at the first zero pivot. Its info is right, but unlike LAPACK's its factors are incomplete. (source: A plain call returns the rows (0 1 3) (0 2 5) (0 4 6) unchanged, with info 1 and no exchange of rows.; listed at fixtures/known_issues/issues.txt:51)">known failure: ratio is 7.15e+14 against a limit of 30 in execution 1; residual is 2.7e+15 against a limit of 4 in execution 1; bad_pivots is 1 against a limit of 0 in execution 1; ratio is 1.04e+15 against a limit of 30 in execution 2; residual is 3.98e+15 against a limit of 4 in execution 2; bad_pivots is 1 against a limit of 0 in execution 2; a known issue of cublas 13.1.0.3: getrfBatched stops at the first zero pivot. Its info is right, but unlike LAPACK's its factors are incomplete. (source: A plain call returns the rows (0 1 3) (0 2 5) (0 4 6) unchanged, with info 1 and no exchange of rows.; listed at fixtures/known_issues/issues.txt:51)</skipped></testcase>
    <testcase classname="machine" name="machine/copy"></testcase>
    <testcase classname="machine" name="machine/fma/f64"></testcase>
  </testsuite>
</testsuites>
