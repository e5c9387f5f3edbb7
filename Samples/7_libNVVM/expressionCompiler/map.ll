; out[i] = formula(x[i], y[i]) for i below n. generate.c appends the definition of @formula.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
declare double @__nv_sqrt(double)
declare double @__nv_fabs(double)
declare double @__nv_floor(double)

define void @map(double* %out, double* %xs, double* %ys, i64 %n) {
entry:
  %thread32 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block32 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = zext i32 %thread32 to i64
  %block = zext i32 %block32 to i64
  %first = mul i64 %block, 256
  %i = add i64 %first, %thread
  %inside = icmp ult i64 %i, %n
  br i1 %inside, label %work, label %done

work:
  %x_at = getelementptr double, double* %xs, i64 %i
  %y_at = getelementptr double, double* %ys, i64 %i
  %out_at = getelementptr double, double* %out, i64 %i
  %x = load double, double* %x_at
  %y = load double, double* %y_at
  %result = call double @formula(double %x, double %y)
  store double %result, double* %out_at
  br label %done

done:
  ret void
}

!nvvm.annotations = !{!0}
!0 = !{void (double*, double*, double*, i64)* @map, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{i32 2, i32 0}
