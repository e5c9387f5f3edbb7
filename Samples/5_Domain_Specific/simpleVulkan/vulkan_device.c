// Finds CUDA's GPU among Vulkan's, and makes a queue and a semaphore that can be exported.
#include <string.h>

#include "sample.h"
#include "vulkan_side.h"

void check_vulkan(VkResult result, const char *call, const char *file, int line) {
  if (result == VK_SUCCESS) return;
  api_failed(call, file, line, result, "a VkResult", "see vulkan_core.h", NULL);
}

// The two APIs number the GPUs in their own ways, but agree on a GPU's UUID.
static VkPhysicalDevice find_gpu(VkInstance instance, const char uuid[16]) {
  VkPhysicalDevice gpus[64];
  uint32_t count = COUNT(gpus);
  if (vkEnumeratePhysicalDevices(instance, &count, gpus) < 0) count = 0;
  for (uint32_t i = 0; i < count; i++) {
    VkPhysicalDeviceIDProperties id = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES};
    VkPhysicalDeviceProperties2 all = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                       .pNext = &id};
    vkGetPhysicalDeviceProperties2(gpus[i], &all);
    if (memcmp(id.deviceUUID, uuid, VK_UUID_SIZE) == 0) return gpus[i];
  }
  sample_waive("Vulkan does not see this GPU; a container needs NVIDIA_DRIVER_CAPABILITIES=all");
}

static uint32_t graphics_family(VkPhysicalDevice gpu) {
  VkQueueFamilyProperties families[16];
  uint32_t count = COUNT(families);
  vkGetPhysicalDeviceQueueFamilyProperties(gpu, &count, families);
  for (uint32_t i = 0; i < count; i++) {
    if (families[i].queueFlags & VK_QUEUE_GRAPHICS_BIT) return i;
  }
  sample_waive("this GPU has no Vulkan queue for graphics");
}

static void create_device(Vulkan *vulkan) {
  const char *extensions[] = {VK_KHR_EXTERNAL_MEMORY_FD_EXTENSION_NAME,
                              VK_KHR_EXTERNAL_SEMAPHORE_FD_EXTENSION_NAME};
  VkPhysicalDeviceVulkan12Features features = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES, .timelineSemaphore = VK_TRUE};
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = vulkan->family,
                                   .queueCount = 1,
                                   .pQueuePriorities = (float[]){1}};
  VkDeviceCreateInfo device = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                               .pNext = &features,
                               .queueCreateInfoCount = 1,
                               .pQueueCreateInfos = &queue,
                               .enabledExtensionCount = COUNT(extensions),
                               .ppEnabledExtensionNames = extensions};
  VkResult created = vkCreateDevice(vulkan->gpu, &device, NULL, &vulkan->device);
  if (created == VK_ERROR_EXTENSION_NOT_PRESENT || created == VK_ERROR_FEATURE_NOT_PRESENT) {
    sample_waive("this Vulkan driver cannot export memory and timeline semaphores");
  }
  check_vulkan(created, "vkCreateDevice", __FILE__, __LINE__);
  vkGetDeviceQueue(vulkan->device, vulkan->family, 0, &vulkan->queue);
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = vulkan->family};
  CHECK_VULKAN(vkCreateCommandPool(vulkan->device, &pool, NULL, &vulkan->pool));
}

static void create_timeline(Vulkan *vulkan) {
  VkExportSemaphoreCreateInfo exported = {
      .sType = VK_STRUCTURE_TYPE_EXPORT_SEMAPHORE_CREATE_INFO,
      .handleTypes = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
  VkSemaphoreTypeCreateInfo type = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO,
                                    .pNext = &exported,
                                    .semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE};
  VkSemaphoreCreateInfo create = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, .pNext = &type};
  CHECK_VULKAN(vkCreateSemaphore(vulkan->device, &create, NULL, &vulkan->timeline));
  VkSemaphoreGetFdInfoKHR which = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_GET_FD_INFO_KHR,
                                   .semaphore = vulkan->timeline,
                                   .handleType = VK_EXTERNAL_SEMAPHORE_HANDLE_TYPE_OPAQUE_FD_BIT};
  PFN_vkGetSemaphoreFdKHR get_fd =
      (PFN_vkGetSemaphoreFdKHR)vkGetDeviceProcAddr(vulkan->device, "vkGetSemaphoreFdKHR");
  CHECK_VULKAN(get_fd(vulkan->device, &which, &vulkan->timeline_fd));
}

Vulkan vulkan_open(const char uuid[16]) {
  Vulkan vulkan = {0};
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_2};
  VkInstanceCreateInfo instance = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                   .pApplicationInfo = &application};
  if (vkCreateInstance(&instance, NULL, &vulkan.instance) != VK_SUCCESS) {
    sample_waive("there is no Vulkan driver; a container needs NVIDIA_DRIVER_CAPABILITIES=all");
  }
  vulkan.gpu = find_gpu(vulkan.instance, uuid);
  vulkan.family = graphics_family(vulkan.gpu);
  create_device(&vulkan);
  create_timeline(&vulkan);
  return vulkan;
}

void vulkan_close(const Vulkan *vulkan) {
  vkDestroySemaphore(vulkan->device, vulkan->timeline, NULL);
  vkDestroyCommandPool(vulkan->device, vulkan->pool, NULL);
  vkDestroyDevice(vulkan->device, NULL);
  vkDestroyInstance(vulkan->instance, NULL);
}
