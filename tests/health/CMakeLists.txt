add_unit_test(test_health SOURCES test_health.c ${SAMPLES_ROOT}/Common/health.c LIBRARIES m)
target_include_directories(test_health PRIVATE ${SAMPLES_ROOT}/Common)
