#pragma once

#include "talus/core/voxel/internal/base/axes.h"

namespace talus::internal {

/// The last three surfaces that a body has met in one move.
template <class L>
class SlidePlanes {
 public:
  using Mask = typename L::Mask;
  using Float = typename L::Float;

  TALUS_INLINE void add(const Floats<L>& normal, Mask where) {
    older_ = select(where, old_, older_);
    old_ = select(where, newest_, old_);
    newest_ = select(where, normal, newest_);
  }

  TALUS_INLINE void forget(Mask where) {
    for (int plane = 0; plane < 3; ++plane) add({}, where);
  }

  /// What is left of `v` along the newest plane, or along its crease with another. It is a
  /// projection, so it is never longer than `v`, and never leads back.
  TALUS_INLINE Floats<L> clip(const Floats<L>& v) const {
    Floats<L> left = v - newest_ * min(Float(0), dot(v, newest_));
    const Mask creased = enters(left, old_);
    if (!any(creased || enters(left, older_))) return left;
    left = select(creased, along_crease(v, old_, left), left);
    const Mask cornered = enters(left, older_);
    left = select(cornered, along_crease(v, older_, left), left);
    return select(cornered && enters(left, old_), {}, left);
  }

 private:
  /// By more than rounding.
  TALUS_INLINE static Mask enters(const Floats<L>& v, const Floats<L>& normal) {
    const Float into = dot(v, normal);
    return into < 0.0F && into * into > dot(v, v) * 1e-12F;
  }

  /// `otherwise`, if the planes are as good as parallel.
  TALUS_INLINE Floats<L> along_crease(const Floats<L>& v, const Floats<L>& other,
                                      const Floats<L>& otherwise) const {
    const Floats<L> crease = {other.y * newest_.z - other.z * newest_.y,
                              other.z * newest_.x - other.x * newest_.z,
                              other.x * newest_.y - other.y * newest_.x};
    const Float sine_squared = dot(crease, crease);
    return select(sine_squared > 1e-8F, crease * (dot(v, crease) / max(sine_squared, Float(1e-8F))),
                  otherwise);
  }

  // Zero where there is none.
  Floats<L> newest_;
  Floats<L> old_;
  Floats<L> older_;
};

}  // namespace talus::internal
