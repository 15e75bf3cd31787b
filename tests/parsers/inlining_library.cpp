// A library with debug information, in which tst_symbols finds an inlined call.

namespace fixture {

[[gnu::noinline]] const void* returnAddress() {
    return __builtin_return_address(0);
}

template <typename Result>
[[gnu::always_inline]] inline Result inlined() {
    Result volatile address = returnAddress(); // so that the call is no jump
    return address;
}

const void* outer() {
    return inlined<const void*>();
}

} // namespace fixture
