#pragma once

#include <concepts>
#include <memory>
#include <type_traits>
#include <utility>

namespace talus {

template <class Signature>
class FunctionRef;

/// A borrowed callable, for parameters: pass any lambda or function. It must outlive the reference.
/// Callbacks cross into compiled code this way, so the host's compiler flags never touch a result.
template <class Result, class... Arguments>
class FunctionRef<Result(Arguments...)> {
 public:
  template <class Callable>
    requires(!std::same_as<std::remove_cvref_t<Callable>, FunctionRef> &&

             std::is_invocable_r_v<Result, Callable&, Arguments...>)
  FunctionRef(Callable&& callable)
      : callable_(const_cast<void*>(reinterpret_cast<const void*>(std::addressof(callable)))),
        call_([](void* target, Arguments... arguments) -> Result {
          return static_cast<Result>((*reinterpret_cast<std::remove_reference_t<Callable>*>(
              target))(std::forward<Arguments>(arguments)...));
        }) {}

  Result operator()(Arguments... arguments) const {
    return call_(callable_, std::forward<Arguments>(arguments)...);
  }

 private:
  void* callable_;
  Result (*call_)(void*, Arguments...);
};

}  // namespace talus
