find_sample_library(image image)
add_unit_test(test_image SOURCES test_image.c LIBRARIES ${image})
