; out[i] = the chance that a normal variable falls between edges[i] and edges[i + 1], for i below n.
; A block of 256 threads evaluates 256 edges and shares them, which gives 255 bins.
target datalayout = "e-i64:64-i128:128-v16:16-v32:32-n16:32:64"
target triple = "nvptx64-nvidia-cuda"

@cdfs = internal addrspace(3) global [256 x double] undef, align 8  ; Space 3 is shared memory.
@format = private constant [33 x i8] c"A kernel in IR fills %llu bins.\0A\00"

declare i32 @llvm.nvvm.read.ptx.sreg.tid.x()    ; threadIdx.x
declare i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()  ; blockIdx.x
declare void @llvm.nvvm.barrier0()              ; __syncthreads()
declare double @normal_cdf(double)              ; From normal.ll.
declare i32 @vprintf(i8*, i8*)                  ; From the driver.

define void @bins(double* %out, double* %edges, i64 %n) {
entry:
  %arguments = alloca i64
  %thread32 = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()
  %block32 = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()
  %thread = zext i32 %thread32 to i64
  %block = zext i32 %block32 to i64
  %first = mul i64 %block, 255
  %i = add i64 %first, %thread

  ; Threads past the end read the last edge, and so reach the barrier with the others.
  %inside = icmp ult i64 %i, %n
  %clamped = select i1 %inside, i64 %i, i64 %n
  %edge_at = getelementptr double, double* %edges, i64 %clamped
  %edge = load double, double* %edge_at
  %low = call double @normal_cdf(double %edge)
  %low_at = getelementptr [256 x double], [256 x double] addrspace(3)* @cdfs, i64 0, i64 %thread
  store double %low, double addrspace(3)* %low_at
  call void @llvm.nvvm.barrier0()

  %has_neighbour = icmp ult i64 %thread, 255
  %has_bin = and i1 %inside, %has_neighbour
  br i1 %has_bin, label %subtract, label %done

subtract:
  %high_at = getelementptr double, double addrspace(3)* %low_at, i64 1
  %high = load double, double addrspace(3)* %high_at
  %chance = fsub double %high, %low
  %out_at = getelementptr double, double* %out, i64 %i
  store double %chance, double* %out_at
  %is_first = icmp eq i64 %i, 0
  br i1 %is_first, label %print, label %done

print:  ; printf() on a GPU is vprintf() with the arguments packed in memory.
  store i64 %n, i64* %arguments
  %packed = bitcast i64* %arguments to i8*
  %text = getelementptr [33 x i8], [33 x i8]* @format, i64 0, i64 0
  call i32 @vprintf(i8* %text, i8* %packed)
  br label %done

done:
  ret void
}

; This is what makes a function a kernel.
!nvvm.annotations = !{!0}
!0 = !{void (double*, double*, i64)* @bins, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{i32 2, i32 0}
