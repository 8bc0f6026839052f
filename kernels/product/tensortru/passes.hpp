// How TensorTRU's products are cut into passes that the tensor cores compute exactly.
#pragma once

#include <array>
#include <bit>
#include <initializer_list>

#include "base/product_form.hpp"

namespace pqbench::tensortru {

/// The part of each stored coefficient that a pass takes.
struct Limb {
  unsigned stored_bytes;
  unsigned shift;
  unsigned bits;
  bool is_signed;
  unsigned bound;  ///< On its size.
  /// 256 - q for a byte that holds a residue. Adding it to those from 128 up centres them.
  unsigned excess = 0;

  /// A signed byte.
  static constexpr Limb small(unsigned bound) { return {1, 0, 8, true, bound}; }

  /// A residue, centred.
  static constexpr Limb whole(unsigned q) {
    const auto bits = static_cast<unsigned>(std::bit_width(q - 1));
    return {divide_up(bits, 8), 0, bits, true, 1U << (bits - 1), (1U << bits) - q};
  }

  /// The halves of a residue modulo a power of two. The product of two high ones vanishes.
  static constexpr Limb low(unsigned q) {
    const unsigned bits = divide_up(whole(q).bits, 2);
    return {2, 0, bits, false, (1U << bits) - 1};
  }

  static constexpr Limb high(unsigned q) {
    const unsigned bits = whole(q).bits - low(q).bits;
    return {2, low(q).bits, bits, false, (1U << bits) - 1};
  }

  constexpr bool operator==(const Limb&) const = default;
};

/// A modulus that fits a byte takes int8 inputs and int32 sums. Any other takes FP16 inputs, which
/// hold the integers up to 2^11, and FP32 sums, which hold those up to 2^24.
constexpr bool is_exact(const ProductForm& form, const Limb& a, const Limb& b) {
  const bool on_bytes = form.residue_bytes() == 1;
  const unsigned input_limit = on_bytes ? 1 << 7 : 1 << 11;
  const uint64_t sum_limit = on_bytes ? 1 << 29 : 1 << 24;
  return a.bound <= input_limit && b.bound <= input_limit &&
         uint64_t{form.n} * a.bound * b.bound <= sum_limit;
}

/// One matrix product: a limb of the shared operand times a limb of each item's.
struct Pass {
  Limb shared;
  Limb each;
};

/// It has no definition, so a constant that calls it does not compile.
void the_tensor_cores_would_round_this_product();

/// Passes whose sum is a whole product. They are made at compile time, and only if exact.
class Passes {
 public:
  static consteval Passes full_by_small(const ProductForm& form, unsigned bound = 1) {
    return with_small(form, Limb::small(bound), true);
  }

  static consteval Passes small_by_full(const ProductForm& form) {
    return with_small(form, Limb::small(1), false);
  }

  /// Its sums are kept whole, as 16-bit signed values.
  static consteval Passes ternary_by_ternary(const ProductForm& form) {
    return {{form.n, 1 << 16, form.structure}, {{Limb::small(1), Limb::small(1)}}};
  }

  static consteval Passes full_by_full(const ProductForm& form) {
    const Limb low = Limb::low(form.q);
    const Limb high = Limb::high(form.q);
    return {form, {{low, low}, {low, high}, {high, low}}};
  }

  [[nodiscard]] constexpr const ProductForm& form() const { return form_; }
  [[nodiscard]] constexpr const Pass* begin() const { return passes_.data(); }
  [[nodiscard]] constexpr const Pass* end() const { return passes_.data() + count_; }

 private:
  constexpr Passes(const ProductForm& form, std::initializer_list<Pass> passes) : form_(form) {
    for (const Pass& pass : passes) {
      if (!is_exact(form, pass.shared, pass.each)) {
        the_tensor_cores_would_round_this_product();
      }
      passes_.at(count_++) = pass;
    }
  }

  static constexpr Passes with_small(const ProductForm& form, const Limb& small,
                                     bool full_is_shared) {
    const auto pass = [&](const Limb& full) {
      return full_is_shared ? Pass{full, small} : Pass{small, full};
    };
    if (is_exact(form, Limb::whole(form.q), small)) {
      return {form, {pass(Limb::whole(form.q))}};
    }
    return {form, {pass(Limb::low(form.q)), pass(Limb::high(form.q))}};
  }

  ProductForm form_;
  std::array<Pass, 3> passes_{};
  size_t count_ = 0;
};

}  // namespace pqbench::tensortru
