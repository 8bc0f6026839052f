// How TensorTRU's products are cut into passes that the tensor cores compute exactly.
#pragma once

#include <bit>

#include "base/product_form.hpp"
#include "kernels/product/operands.hpp"

namespace pqbench::tensortru {

/// The part of each stored coefficient that a pass takes.
struct Limb {
  unsigned shift;
  unsigned bits;
  bool is_signed;
  unsigned bound;  ///< On its size.
  /// 256 - q for a byte that holds a residue. Adding it to those from 128 up centres them.
  unsigned excess = 0;

  /// A signed byte.
  static constexpr Limb small(unsigned bound) { return {0, 8, true, bound}; }

  /// A residue, centred.
  static constexpr Limb whole(unsigned q) {
    const auto bits = static_cast<unsigned>(std::bit_width(q - 1));
    return {0, bits, true, 1U << (bits - 1), (1U << bits) - q};
  }

  /// The halves of a residue modulo a power of two. The product of two high ones vanishes.
  static constexpr Limb low(unsigned q) {
    const unsigned bits = divide_up(whole(q).bits, 2);
    return {0, bits, false, (1U << bits) - 1};
  }

  static constexpr Limb high(unsigned q) {
    const unsigned bits = whole(q).bits - low(q).bits;
    return {low(q).bits, bits, false, (1U << bits) - 1};
  }
};

/// A modulus that fits a byte takes int8 inputs. Any other takes FP16 inputs, which hold the
/// integers up to 2^11, and FP32 sums, which hold those up to 2^24.
constexpr bool is_exact(const ProductForm& form, const Limb& a, const Limb& b,
                        unsigned sum_bits = 24) {
  const unsigned input_limit = form.residue_bytes() == 1 ? 1 << 7 : 1 << 11;
  return a.bound <= input_limit && b.bound <= input_limit &&
         uint64_t{form.n} * a.bound * b.bound <= uint64_t{1} << sum_bits;
}

/// It has no definition, so a constant that calls it does not compile.
void the_tensor_cores_would_round_this_product();

/// The matrix products whose sum is a whole product: each limb of the shared operand times each
/// limb of an item's, but for the two high ones. Make it a constant, so that it is checked.
class Passes {
 public:
  /// `bound` is that of the small operand.
  constexpr Passes(const ProductForm& form, Operands operands, unsigned bound = 1)
      : form_(form),
        shared_(is_shared_full(operands) ? Limb::whole(form.q) : Limb::small(bound)),
        each_(is_each_full(operands)                    ? Limb::whole(form.q)
              : operands == Operands::ternary_by_digits ? Limb::small(2)
                                                        : Limb::small(bound)) {
    // The product alone is full by small. It adds a bias to its sums, which takes two bits.
    const unsigned sum_bits = operands == Operands::full_by_small ? 22 : 24;
    if (!is_exact(form, shared_, each_, sum_bits)) {
      shared_limbs_ = is_shared_full(operands) ? 2 : 1;
      each_limbs_ = is_each_full(operands) ? 2 : 1;
    }
    // A high limb is no larger than the low one.
    if (!is_exact(form, shared_limb(0), each_limb(0), sum_bits)) {
      the_tensor_cores_would_round_this_product();
    }
  }

  [[nodiscard]] constexpr const ProductForm& form() const { return form_; }
  [[nodiscard]] constexpr unsigned count() const { return shared_limbs_ + each_limbs_ - 1; }
  [[nodiscard]] constexpr unsigned shared_limbs() const { return shared_limbs_; }
  [[nodiscard]] constexpr unsigned each_limbs() const { return each_limbs_; }

  [[nodiscard]] constexpr Limb shared_limb(unsigned i) const {
    return shared_limbs_ == 1 ? shared_ : half(i);
  }
  [[nodiscard]] constexpr Limb each_limb(unsigned i) const {
    return each_limbs_ == 1 ? each_ : half(i);
  }

 private:
  static constexpr bool is_shared_full(Operands operands) {
    return operands == Operands::full_by_small || operands == Operands::full_by_full;
  }
  static constexpr bool is_each_full(Operands operands) {
    return operands == Operands::small_by_full || operands == Operands::full_by_full;
  }

  [[nodiscard]] constexpr Limb half(unsigned i) const {
    return i == 0 ? Limb::low(form_.q) : Limb::high(form_.q);
  }

  ProductForm form_;
  Limb shared_;
  Limb each_;
  unsigned shared_limbs_ = 1;
  unsigned each_limbs_ = 1;
};

}  // namespace pqbench::tensortru
