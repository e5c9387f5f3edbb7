// Shares out a range of entries among the bins of a histogram, in their order.
#ifndef ENTRY_BINS_CUH
#define ENTRY_BINS_CUH

#include "top_k_entries.cuh"

namespace top_k_kernels {

// No entry is less than `best`, and at least k are no greater than `bound`.
struct Range {
  Entry best, bound;
};

// Ties at either end of a range are common, as with a mask of -infinity. So its first code and its
// last get a quarter of the bins each, which go by position, and the codes between get the rest. A
// range with only one code gives it all the bins.
struct EntryBins {
  Range range;
  uint32_t last_position, quarter;
  int position_shift, code_shift;

  // Brings any number up to `most` below `bins`, a power of two.
  static __device__ int shift_to_fit(uint32_t most, uint32_t bins) {
    return max(__clz((int)bins - 1) - __clz((int)most), 0);
  }

  __device__ uint32_t last_code() const { return code_of(range.bound) - code_of(range.best); }

  __device__ EntryBins(Range range, uint32_t last_position, uint32_t bins)
      : range(range), last_position(last_position), quarter(bins / 4) {
    position_shift = last_code() ? shift_to_fit(last_position, quarter)
                                 : shift_to_fit(range.bound - range.best, bins);
    code_shift = shift_to_fit(last_code(), 2 * quarter);
  }

  __device__ uint32_t bin_of(Entry entry) const {
    uint32_t code = code_of(entry) - code_of(range.best);
    if (code == 0) return (position_of(entry) - position_of(range.best)) >> position_shift;
    if (code == last_code()) return 3 * quarter + (position_of(entry) >> position_shift);
    return quarter + (code >> code_shift);
  }

  __device__ Range range_of(uint32_t bin) const {
    auto by_position = [&](Entry origin, uint32_t number) {
      Entry first = origin + (number << position_shift);
      return Range{first, min(first + (1U << position_shift) - 1, range.bound)};
    };
    if (bin < quarter || last_code() == 0) return by_position(range.best, bin);
    if (bin >= 3 * quarter)
      return by_position(make_entry(code_of(range.bound), 0), bin - 3 * quarter);
    uint32_t from = (bin - quarter) << code_shift, to = from + (1U << code_shift) - 1;
    return {make_entry(code_of(range.best) + max(from, 1), 0),
            make_entry(code_of(range.best) + min(to, last_code() - 1), last_position)};
  }
};

}  // namespace top_k_kernels

#endif
