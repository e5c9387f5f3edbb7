add_unit_test(test_random_product SOURCES test_random_product.c LIBRARIES sample_common)
add_unit_test(test_peaks SOURCES test_peaks.c LIBRARIES sample_common)
add_unit_test(test_shared_gpu SOURCES test_shared_gpu.c LIBRARIES common_on_fake_gpu)

# roofline's own main.c, with a pretended kernel.
set(roofline ${SAMPLES_ROOT}/Samples/6_Performance/roofline)
add_unit_test(test_roofline
  SOURCES test_roofline.c ${roofline}/main.c ${roofline}/roofline_chart.c ${SAMPLES_ROOT}/Common/verify/repeats.c
  LIBRARIES common_on_fake_gpu)
target_include_directories(test_roofline PRIVATE ${roofline})
set_source_files_properties(${roofline}/main.c PROPERTIES COMPILE_DEFINITIONS main=roofline_main)
target_link_options(test_roofline PRIVATE LINKER:--wrap=cudaDeviceGetAttribute,--wrap=report_against_peak)

set(attention ${SAMPLES_ROOT}/Samples/6_Performance/attention)
add_unit_test(test_attention_check SOURCES test_attention_check.c ${attention}/attention_reference.c
  LIBRARIES sample_common)
target_include_directories(test_attention_check PRIVATE ${attention})

set(verify ${SAMPLES_ROOT}/Common/verify)
add_unit_test(test_gemm_problem
  SOURCES test_gemm_problem.c ${verify}/gemm_problem.c ${verify}/random_product.c ${verify}/product.c
  LIBRARIES common_on_fake_gpu)

set(small ${SAMPLES_ROOT}/Samples/6_Performance/batchedSmallMatrices)
add_unit_test(test_eigenpairs
  SOURCES test_eigenpairs.c ${small}/spectra.c ${small}/pool.c ${SAMPLES_ROOT}/Common/verify/guarded.c
  LIBRARIES common_on_fake_gpu)
target_include_directories(test_eigenpairs PRIVATE ${small})
