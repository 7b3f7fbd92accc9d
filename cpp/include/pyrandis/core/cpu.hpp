// Run-time choice among AVX-512, AVX2, NEON and plain kernels. A kernel is written once, as a
// generic lambda, and `dispatch` compiles it for each instruction set. All give equal results.
#pragma once

#include <array>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "pyrandis/core/error.hpp"

// On Windows, GCC does not align the stack for wide vectors.
#if defined(__GNUC__) && defined(__x86_64__) && !defined(_WIN32)
#include <immintrin.h>
#define PYRANDIS_AVX2 gnu::target("avx2,bmi,bmi2,popcnt")
#define PYRANDIS_AVX512 gnu::target("avx512f,avx512bw,avx512vl,bmi,bmi2,popcnt")
#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(__AARCH64EB__)
#include <arm_neon.h>
#define PYRANDIS_NEON
#endif

namespace pyrandis {

enum class Variant : std::uint8_t { plain, neon, avx2, avx512 };

inline constexpr std::array<std::string_view, 4> variant_names{"plain", "neon", "avx2", "avx512"};

struct Plain {
    /// The widest vector, for code that works alike on one word and on several.
#ifdef __GNUC__
    using Words [[gnu::vector_size(16)]] = std::uint64_t;
#else
    using Words = std::uint64_t;
#endif

    /// Bit i says whether bytes[i] <= limit, for 64 bytes and a limit below 128.
    static std::uint64_t at_most(const std::uint8_t* bytes, std::uint8_t limit) {
        constexpr std::uint64_t ones = 0x0101010101010101;
        constexpr std::uint64_t tops = ones << 7;
        std::uint64_t mask = 0;
        for (int part = 0; part < 64; part += 8) {
            std::uint64_t word = 0;
            for (int i = 0; i < 8; ++i) word |= std::uint64_t{bytes[part + i]} << (8 * i);
            const std::uint64_t flags = ((limit * ones | tops) - (word & ~tops)) & ~word & tops;
            mask |= (flags * 0x0002040810204081 >> 56) << part;  // Gathers the eight top bits.
        }
        return mask;
    }

    /// Adds `step` to each of 64 bytes whose bit is in the mask.
    static void add_where(std::uint8_t* bytes, std::uint64_t mask, std::int8_t step) {
        static constexpr auto spread = [] {
            std::array<std::array<std::uint8_t, 8>, 256> table{};
            for (unsigned i = 0; i < 8 * table.size(); ++i)
                table[i / 8][i % 8] = (i / 8 >> i % 8 & 1) * 255;
            return table;
        }();
        std::array<std::uint8_t, 64> flags;
        for (int part = 0; part < 64; part += 8)
            std::memcpy(&flags[part], spread[mask >> part & 255].data(), 8);
        for (int i = 0; i < 64; ++i) bytes[i] += flags[i] & step;
    }
};

#ifdef PYRANDIS_AVX2
struct Avx2 {
    using Words [[gnu::vector_size(32)]] = std::uint64_t;

    [[PYRANDIS_AVX2]] static std::uint64_t at_most(const std::uint8_t* bytes, std::uint8_t limit) {
        const __m256i limits = _mm256_set1_epi8(static_cast<char>(limit));
        std::uint64_t mask = 0;
        for (int part = 0; part < 64; part += 32) {
            const __m256i values =
                _mm256_loadu_si256(reinterpret_cast<const __m256i*>(bytes + part));
            const __m256i flags = _mm256_cmpeq_epi8(_mm256_min_epu8(values, limits), values);
            mask |= std::uint64_t{static_cast<std::uint32_t>(_mm256_movemask_epi8(flags))} << part;
        }
        return mask;
    }

    [[PYRANDIS_AVX2]] static void add_where(std::uint8_t* bytes, std::uint64_t mask,
                                            std::int8_t step) {
        constexpr std::int64_t ones = 0x0101010101010101;
        const __m256i bits = _mm256_set1_epi64x(static_cast<std::int64_t>(0x8040201008040201));
        const __m256i masks = _mm256_set1_epi64x(static_cast<std::int64_t>(mask));
        for (std::int64_t half = 0; half < 2; ++half) {
            const __m256i sources =
                _mm256_setr_epi64x(4 * half * ones, (4 * half + 1) * ones, (4 * half + 2) * ones,
                                   (4 * half + 3) * ones);
            const __m256i flags =
                _mm256_cmpeq_epi8(_mm256_shuffle_epi8(masks, sources) & bits, bits);
            auto* const place = reinterpret_cast<__m256i*>(bytes) + half;
            _mm256_storeu_si256(
                place, _mm256_add_epi8(_mm256_loadu_si256(place), flags & _mm256_set1_epi8(step)));
        }
    }

    template <class Body>
    [[PYRANDIS_AVX2, gnu::flatten]] static auto run(Body& body) {
        return body(Avx2{});
    }
};

struct Avx512 {
    using Words [[gnu::vector_size(64)]] = std::uint64_t;

    [[PYRANDIS_AVX512]] static std::uint64_t at_most(const std::uint8_t* bytes,
                                                     std::uint8_t limit) {
        return _mm512_cmple_epu8_mask(_mm512_loadu_si512(bytes),
                                      _mm512_set1_epi8(static_cast<char>(limit)));
    }

    [[PYRANDIS_AVX512]] static void add_where(std::uint8_t* bytes, std::uint64_t mask,
                                              std::int8_t step) {
        const __m512i values = _mm512_loadu_si512(bytes);
        _mm512_storeu_si512(bytes,
                            _mm512_mask_add_epi8(values, mask, values, _mm512_set1_epi8(step)));
    }

    template <class Body>
    [[PYRANDIS_AVX512, gnu::flatten]] static auto run(Body& body) {
        return body(Avx512{});
    }
};
#endif

#ifdef PYRANDIS_NEON
struct Neon : Plain {
    /// Each byte that passes keeps its own bit, and three rounds of pairwise sums gather them.
    static std::uint64_t at_most(const std::uint8_t* bytes, std::uint8_t limit) {
        const uint8x16_t bits = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
        const auto flags = [&](int part) {
            return vandq_u8(vcleq_u8(vld1q_u8(bytes + 16 * part), vdupq_n_u8(limit)), bits);
        };
        const uint8x16_t sums =
            vpaddq_u8(vpaddq_u8(flags(0), flags(1)), vpaddq_u8(flags(2), flags(3)));
        return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
    }
};
#endif

inline Variant best_variant() {
#ifdef PYRANDIS_AVX2
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi2")) return Variant::plain;
    return __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")
               ? Variant::avx512
               : Variant::avx2;
#elif defined(PYRANDIS_NEON)
    return Variant::neon;
#else
    return Variant::plain;
#endif
}

/// The best variant for this processor, or the one that PYRANDIS_KERNEL names.
inline Variant active_variant() {
    static const Variant variant = [] {
        const char* name = std::getenv("PYRANDIS_KERNEL");
        if (name == nullptr || *name == 0) return best_variant();
        for (const Variant candidate :
             {Variant::plain, Variant::neon, Variant::avx2, Variant::avx512}) {
            if (name != variant_names[static_cast<std::size_t>(candidate)]) continue;
            const bool foreign = candidate == Variant::neon && best_variant() != candidate;
            require(candidate <= best_variant() && !foreign, "PYRANDIS_KERNEL is ", name,
                    ", which this processor cannot run");
            return candidate;
        }
        throw std::invalid_argument(
            text("PYRANDIS_KERNEL must be plain, neon, avx2 or avx512, not ", name));
    }();
    return variant;
}

/// Returns body(Plain{}) or the like, compiled with all that it calls for that instruction set.
template <class Body>
auto dispatch(Body body) {
    [[maybe_unused]] const Variant variant = active_variant();
#ifdef PYRANDIS_AVX2
    if (variant == Variant::avx512) return Avx512::run(body);
    if (variant == Variant::avx2) return Avx2::run(body);
#elif defined(PYRANDIS_NEON)
    if (variant == Variant::neon) return body(Neon{});
#endif
    return body(Plain{});
}

/// As `dispatch`, for a body that only counts and finds bits, and so gains nothing from AVX-512.
template <class Body>
auto dispatch_scalar(Body body) {
#ifdef PYRANDIS_AVX2
    auto generic = [&](auto) { return body(); };
    if (active_variant() != Variant::plain) return Avx2::run(generic);
#endif
    return body();
}

}  // namespace pyrandis
