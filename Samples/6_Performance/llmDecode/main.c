// A language model that writes one token at a time: a ladder of ways to launch one step, or, given
// a prompt, the reply to it.
#include "checkpoint.h"
#include "cublas_products.h"
#include "decoder.h"
#include "ladder.h"
#include "peaks.h"
#include "reply.h"
#include "sample.h"

// Layers, hidden, intermediate, heads, key-value heads, head size, vocabulary, epsilon.
enum { SMALL, SMOLLM2_135M, LLAMA_3_2_1B };
static const LlmShape SHAPES[] = {[SMALL] = {4, 328, 872, 6, 2, 80, 5003, 1e-5F},
                                  [SMOLLM2_135M] = {30, 576, 1536, 9, 3, 64, 49152, 1e-5F},
                                  [LLAMA_3_2_1B] = {16, 2048, 8192, 32, 8, 64, 128256, 1e-5F}};

// Of the sizes in `given`, those that are not 0 replace the named shape's.
static Model generate_model(LlmShape named, LlmShape given) {
  LlmShape s = {given.layers ? given.layers : named.layers,
                given.hidden ? given.hidden : named.hidden,
                given.intermediate ? given.intermediate : named.intermediate,
                given.heads ? given.heads : named.heads,
                given.kv_heads ? given.kv_heads : named.kv_heads,
                given.head_size ? given.head_size : named.head_size,
                given.vocabulary ? given.vocabulary : named.vocabulary,
                named.epsilon};
  if (llm_broken_rule(s)) sample_refuse("In a model's shape, %s", llm_broken_rule(s));
  Model model = {.shape = s,
                 .rope = {.theta = 10000, .factor = 1},
                 .most_positions = LLM_MAX_CAPACITY,
                 .is_tied = true};
  if (model_bytes(&model) > 64e9) sample_refuse("A generated model may have 64 GB at most");
  generate_weights(&model);
  return model;
}

static void begin_graph(cudaStream_t stream) {
  CHECK(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
}

// `captured` is what the calls since begin_graph() returned. Gives NULL if they are not supported.
static cudaGraphExec_t end_graph(cudaStream_t stream, cudaError_t captured) {
  cudaGraph_t graph = NULL;
  cudaGraphExec_t ready = NULL;
  if (captured != cudaErrorNotSupported) CHECK(captured);
  CHECK(cudaStreamEndCapture(stream, &graph));
  if (!captured) CHECK(cudaGraphInstantiate(&ready, graph, 0));
  CHECK(cudaGraphDestroy(graph));
  return ready;
}

static cudaError_t replay(cudaGraphExec_t graph, cudaStream_t stream) {
  return graph ? cudaGraphLaunch(graph, stream) : cudaErrorNotSupported;
}

static void report_bandwidth(const Model *model, int context, double seconds) {
  if (seconds == 0) return;
  double bytes = bytes_read_by_step(model, context), rate = bytes / seconds / 1e9;
  double peak = peak_memory_gbs(sample_device());
  printf("\nA step reads %.0f MB. The persistent kernel does so at %.0f GB/s", bytes / 1e6, rate);
  if (peak > 0) printf(", %.0f%% of the memory's peak", 100 * rate / peak);
  printf(".\n");
  report_metric("bandwidth", rate, "GB/s");
}

// Every row takes the same step again and again. The launcher is a RUNG like the others, because a
// ladder with a LAUNCHER would time each short row in a graph, and graphs are rungs here.
static void climb(Decoder *decoder, int context) {
  LlmStep *step = &decoder->step;
  cudaStream_t stream = decoder->stream;
  GpuLimits limits = chosen_limits(decoder->other);
  LlmCursor from = {(int)random_below(step->shape.vocabulary), context};
  step->in = UPLOAD(&from, 1);
  make_up_context(decoder, context);

  begin_graph(stream);
  cudaGraphExec_t operations = end_graph(stream, llm_decode_by_operations(step, stream));
  begin_graph(stream);
  cudaGraphExec_t fused = end_graph(stream, llm_decode_fused(limits, step, stream));
  cudaGraphExec_t library = NULL;
  CublasProducts products = {0};
  if (sample_is_benchmark() && gpu_attribute(cudaDevAttrComputeCapabilityMajor) >= 8) {
    products = prepare_cublas_products(step->shape, stream);
    begin_graph(stream);
    library = end_graph(stream, run_cublas_products(products, step));
  }

  size_t slot = llm_slot_elements(step->shape);
  Work token = {1, "tokens/s"};
  Ladder *ladder = ladder_begin("one token", token, stream);
  ladder_output(ladder, step->logits, step->shape.vocabulary * sizeof(float));
  ladder_output(ladder, step->cache + slot * context, slot * sizeof(bf16));
  ladder_output(ladder, step->out, sizeof(LlmCursor));
  while (ladder_next(ladder)) {
    RUNG(ladder, "kernel per operation", llm_decode_by_operations(step, stream));
    RUNG(ladder, "the same in a graph", replay(operations, stream));
    RUNG(ladder, "fused", llm_decode_fused(limits, step, stream));
    RUNG(ladder, "fused in a graph", replay(fused, stream));
    RUNG(ladder, "persistent", decode(decoder));
    if (library) BASELINE(ladder, "cuBLAS, products only", token, replay(library, stream));
    if (ladder_wants_check(ladder)) check_step(decoder, ladder_rung(ladder), from);
  }
  report_bandwidth(decoder->reference.model, context, ladder_seconds(ladder, "persistent"));

  cudaGraphExec_t graphs[] = {operations, fused, library};
  for (size_t i = 0; i < COUNT(graphs); i++) {
    if (graphs[i]) CHECK(cudaGraphExecDestroy(graphs[i]));
  }
  if (products.handle) CHECK_CUBLAS(cublasDestroy(products.handle));
  step->in = step->out;
}

// Writes a text from its first token on, by replays of one graph, with no word from the host.
static void check_text(Decoder *decoder, int tokens) {
  begin_graph(decoder->stream);
  cudaGraphExec_t graph = end_graph(decoder->stream, decode(decoder));
  if (!graph) sample_waive("this model's vectors do not fit this GPU's shared memory");
  LlmCursor at = {(int)random_below(decoder->step.shape.vocabulary), 0};
  send_cursor(decoder, at);
  while (at.position < tokens) {
    CHECK(cudaGraphLaunch(graph, decoder->stream));
    at = check_step(decoder, "a text's step", at);
  }
  CHECK(cudaGraphExecDestroy(graph));
}

// The token that the launcher chooses at position 1.
static int second_choice(const Decoder *decoder) {
  send_cursor(decoder, (LlmCursor){decoder->step.shape.vocabulary - 1, 1});
  CHECK(decode(decoder));
  return fetch_cursor(decoder).token;
}

// These ruin the cache, and so come last.
static void check_tie_and_nan(Decoder decoder) {
  int hidden = decoder.step.shape.hidden;
  const bf16 *zeros = host_alloc(hidden, sizeof *zeros);
  decoder.step.weights[LLM_FINAL_GAIN] = UPLOAD(zeros, hidden);
  decoder.step.temperature = 0;
  expect_true(second_choice(&decoder) == 0, "of equal logits, the first should win");
  poison(decoder.step.cache, sizeof(bf16));
  expect_true(second_choice(&decoder) == LLM_NO_TOKEN, "a NaN in a key should give LLM_NO_TOKEN");
}

int main(int argc, char **argv) {
  enum { NAMED_SHAPE, SIZES = 7 };  // The first options describe a generated model.
  int named = SMALL, context = 256;
  LlmShape given = {0};
  const char *folder = NULL;
  Request request = {.most_tokens = 256, .temperature = 0.8};
  OtherGpu other = {0};
  Option options[] = {
      choice_option("shape", &named, "small|135m|1b", "of the generated model; --benchmark: 135m"),
      int_option("layers", &given.layers, 0, LLM_MAX_LAYERS, "if not 0, in place of the shape's"),
      int_option("hidden", &given.hidden, 0, LLM_MAX_WIDTH, "the same for the hidden size"),
      int_option("intermediate", &given.intermediate, 0, LLM_MAX_WIDTH, "the same for the MLP's"),
      int_option("heads", &given.heads, 0, 256, "the same for the query heads"),
      int_option("kv-heads", &given.kv_heads, 0, 256, "the same for the key-value heads"),
      int_option("head-size", &given.head_size, 0, 256, "the same for a head's size"),
      int_option("vocabulary", &given.vocabulary, 0, LLM_MAX_VOCABULARY, "the same for the tokens"),
      text_option("model", &folder, "a folder with config.json and safetensors, to use instead"),
      int_size_option("context", &context, 0, LLM_MAX_CAPACITY - 1, "tokens before the timed one"),
      real_option("temperature", &request.temperature, 0, 100, "0 takes the likeliest token"),
      list_option("prompt", &request.prompt, "tokens' numbers: reply to these, and time nothing"),
      int_size_option("tokens", &request.most_tokens, 1, LLM_MAX_CAPACITY, "most in the reply"),
      list_option("stop", &request.stops, "tokens' numbers that end the reply"),
      text_option("logits", &request.logits_path, "a file for each step's logits, as raw floats"),
      flag_option("cpu", &request.on_cpu, "reply with the CPU reference, which needs no GPU"),
      OTHER_GPU_OPTIONS(&other),
      {0}};
  sample_parse(argc, argv, options);
  for (int i = NAMED_SHAPE; folder && i <= SIZES; i++) {
    if (options[i].given) sample_refuse("--%s does not go with --model", options[i].name);
  }
  if (!request.prompt.count && (request.on_cpu || request.logits_path || request.stops.count)) {
    sample_refuse("--cpu, --logits and --stop need a --prompt");
  }
  if (sample_is_benchmark() && !options[NAMED_SHAPE].given) named = SMOLLM2_135M;
  Model model = folder ? load_checkpoint(folder) : generate_model(SHAPES[named], given);

  if (request.prompt.count) {
    reply(&model, &request, other);
  } else {
    enum { TEXT_TOKENS = 4 };
    sample_use_gpu(sample_device());
    printf("%d layers, %.1f million weights, %d tokens of context\n", model.shape.layers,
           model_bytes(&model) / sizeof(bf16) / 1e6, context);
    Decoder decoder = make_decoder(&model, context < TEXT_TOKENS ? TEXT_TOKENS : context + 1,
                                   (float)request.temperature, other);
    climb(&decoder, context);
    if (!sample_is_benchmark()) {
      check_text(&decoder, TEXT_TOKENS);
      check_tie_and_nan(decoder);
    }
    end_decoder(&decoder);
  }
  free(request.prompt.items);
  free(request.stops.items);
  return sample_end();
}
