; The normal distribution function, in a module of its own that libNVVM links and inlines.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare double @__nv_erfc(double)  ; From libdevice.

; erfc(-x / sqrt(2)) / 2
define double @normal_cdf(double %x) {
  %scaled = fmul double %x, -0.70710678118654752
  %twice = call double @__nv_erfc(double %scaled)
  %result = fmul double %twice, 0.5
  ret double %result
}

!nvvmir.version = !{!0}
!0 = !{i32 2, i32 0}
