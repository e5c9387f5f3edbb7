// Finds the motion between two pictures: step by step with checks, and then in one timed call.
#include <math.h>

#include "flow_checks.h"
#include "flow_pictures.h"
#include "ladder.h"
#include "timing.h"
#include "viewer/slides.h"

static FlowSettings settings = {.warps = 3, .iterations = 60};
static cudaStream_t stream;

static float *grey_levels(Image image) {
  float *grey = host_alloc(image_pixels(image), sizeof *grey);
  for (size_t i = 0; i < image_pixels(image); i++) grey[i] = luminance(image.rgba + 4 * i);
  return grey;
}

static float *checked_shrink(const float *fine, int width, int height) {
  size_t n = (size_t)flow_coarser(width) * flow_coarser(height);
  float *d_fine = UPLOAD(fine, (size_t)width * height),
        *d_coarse = device_alloc(n, sizeof *d_coarse);
  CHECK(flow_shrink(d_coarse, d_fine, width, height, stream));
  float *coarse = DOWNLOAD(d_coarse, n);
  check_shrink(coarse, fine, width, height);
  release(d_fine);
  release(d_coarse);
  return coarse;
}

// The iterations of one warp, in both ways.
static void compare_relaxations(FlowRelaxation d_job, FlowRelaxation job) {
  size_t n = (size_t)job.width * job.height;
  Work work = {(double)n * job.iterations / 1e9, "Gpixel/s"};
  Ladder *ladder = ladder_begin("Jacobi iterations", work, stream);
  ladder_output(ladder, d_job.to, n * sizeof *d_job.to);
  while (ladder_next(ladder)) {
    RUNG(ladder, "a launch for each", flow_relax_by_launches(d_job, stream));
    LAUNCHER(ladder, "five in a tile", flow_relax(d_job, stream));
    if (!ladder_wants_check(ladder)) continue;
    job.to = DOWNLOAD(d_job.to, n);
    check_relaxed(ladder_rung(ladder), job);
    release(job.to);
  }
}

// What optical_flow() does, with each step checked. The frames and the result are in host memory.
static float2 *checked_flow(FlowFrames frames, bool is_finest) {
  int width = frames.width, height = frames.height;
  size_t n = (size_t)width * height;
  float2 *flow = host_alloc(n, sizeof *flow);
  if (flow_has_coarser(width, height)) {
    FlowFrames half = {checked_shrink(frames.first, width, height),
                       checked_shrink(frames.second, width, height), flow_coarser(width),
                       flow_coarser(height)};
    float2 *coarse = checked_flow(half, false), *d_fine = device_alloc(n, sizeof *d_fine);
    CHECK(flow_enlarge(d_fine, UPLOAD(coarse, (size_t)half.width * half.height), width, height,
                       stream));
    CHECK(cudaMemcpy(flow, d_fine, n * sizeof *flow, cudaMemcpyDeviceToHost));
    check_enlarge(flow, coarse, width, height);
    release(d_fine);
  }
  for (int warp = 0; warp < settings.warps; warp++) {
    size_t first_buffer = buffers_made();
    FlowFrames d_frames = {UPLOAD(frames.first, n), UPLOAD(frames.second, n), width, height};
    float4 *d_terms = device_alloc(n, sizeof *d_terms);
    FlowRelaxation d_job = {device_alloc(n, sizeof *flow),
                            device_alloc(n, sizeof *flow),
                            UPLOAD(flow, n),
                            d_terms,
                            width,
                            height,
                            settings.iterations};
    CHECK(flow_linearize(d_terms, d_job.from, d_frames, settings.smoothness, stream));
    CHECK(flow_relax(d_job, stream));
    FlowRelaxation job = {DOWNLOAD(d_job.to, n), NULL, flow, DOWNLOAD(d_terms, n), width, height,
                          settings.iterations};
    check_terms(job.terms, flow, frames, settings.smoothness);
    check_relaxed("the relaxed flow", job);
    if (is_finest && warp == 0) compare_relaxations(d_job, job);
    for (size_t i = 0; i < n; i++) flow[i] = job.to[i];
    release_from(first_buffer);
  }
  return flow;
}

// The checks above show that the GPU follows the method. This shows that the method finds motion.
static void compare_with_truth(const float2 *flow, const float2 *truth, size_t n,
                               bool must_be_near) {
  double error = 0, motion = 0;
  for (size_t i = 0; i < n; i++) {
    error += hypotf(flow[i].x - truth[i].x, flow[i].y - truth[i].y) / (double)n;
    motion += hypotf(truth[i].x, truth[i].y) / (double)n;
  }
  printf("Pixels move by %.2f on average, and the flow is off by %.2f.\n", motion, error);
  if (must_be_near) expect_true(error < motion / 4, "the flow finds most of the motion");
}

int main(int argc, char **argv) {
  const char *input = NULL, *second_input = NULL, *output = NULL, *flo = NULL;
  double smoothness = 8;
  Viewer viewer = slides_viewer();
  viewer_parse(
      &viewer, argc, argv,
      (Option[]){
          text_option("input", &input, "the earlier picture; without it, both are generated"),
          text_option("second", &second_input, "the later one, of the same size"),
          text_option("output", &output, "save the flow here in colours, at full size"),
          text_option("flo", &flo, "save its numbers here, in the Middlebury format"),
          real_option("smoothness", &smoothness, 0.1, 1000, "in grey levels"),
          int_option("warps", &settings.warps, 1, 20, "at each level"),
          int_option("iterations", &settings.iterations, 1, 1000, "after each warp"),
          {0}});
  image_check_path(output);
  file_check_path(flo);
  settings.smoothness = (float)smoothness;
  Image second, first = slides_input_pair(&viewer, input, second_input, 56, &second);
  int width = first.width, height = first.height;
  size_t n = image_pixels(first);
  float2 *truth = input ? NULL : known_flow(width, height);
  if (truth) second = first, first = moved_back(second, truth);
  CHECK(cudaStreamCreate(&stream));

  phase("step by step");
  FlowFrames frames = {grey_levels(first), grey_levels(second), width, height};
  float2 *checked = checked_flow(frames, true);

  phase("in one call");
  FlowFrames d_frames = {UPLOAD(frames.first, n), UPLOAD(frames.second, n), width, height};
  float2 *d_flow = device_alloc(n, sizeof *d_flow);
  void *d_scratch = device_alloc(optical_flow_scratch_bytes(width, height), 1);
  Timer timer = timer_on(stream);
  while (timer_next(&timer)) CHECK(optical_flow(d_flow, d_frames, settings, d_scratch, stream));
  printf("\noptical_flow() takes %.3f ms.\n", timer.seconds * 1e3);
  report_metric("flow_ms", timer.seconds * 1e3, "ms");
  float2 *flow = DOWNLOAD(d_flow, n);
  expect_equal("the flow from one call", &flow->x, &checked->x, 2 * n);
  CHECK(cudaStreamDestroy(stream));
  if (verdict_failures()) return sample_end();

  if (truth) compare_with_truth(flow, truth, n, viewer.check_only);
  Slide slides[] = {{"first", first},
                    {"second", second},
                    {"flow", flow_colours(flow, width, height)},
                    {truth ? "true flow" : "second, moved back",
                     truth ? flow_colours(truth, width, height) : moved_back(second, flow)}};
  if (output) image_save(output, slides[2].image);
  if (flo) save_flo(flo, flow, width, height);
  slides_show(&viewer, slides, COUNT(slides));
  return sample_end();
}
