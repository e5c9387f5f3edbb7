if(UNIX)
  find_sample_library(channel channel)
  add_unit_test(test_channel SOURCES test_channel.c LIBRARIES ${channel})
endif()
