// Reading a text line by line and field by field, with errors that name the line.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>

#include "pyrandis/core/control.hpp"
#include "pyrandis/core/error.hpp"

namespace pyrandis {

/// Lines end with LF, CRLF or CR. Fields are separated by spaces and tabs.
class Scanner {
  public:
    Scanner(std::string_view data, const Control& control)
        : next_(data.data()), end_(data.data() + data.size()), control_(control) {}

    /// Moves to the start of the next line, or of the first. Returns whether there is one.
    bool next_line() {
        control_.throw_if_stopped();
        if (line_ > 0) {
            while (next_ != end_ && !ends_line(*next_)) ++next_;
            skip("\r");
            skip("\n");
        }
        if (next_ == end_) return false;
        ++line_;
        return true;
    }

    /// Moves to the next line that is not blank and does not begin with one of the characters.
    bool next_content(std::string_view comments) {
        while (next_line()) {
            if (!at_line_end() && !at_any_of(comments)) return true;
        }
        return false;
    }

    /// The next character after any blanks, with '\n' for the end of the text.
    char peek() {
        const char* position = next_;
        while (position != end_ && is_blank(*position)) ++position;
        next_ = position;
        return position == end_ ? '\n' : *position;
    }

    bool at_line_end() { return ends_line(peek()); }
    bool at_digit() { return static_cast<unsigned char>(peek() - '0') < 10; }
    bool at_any_of(std::string_view characters) {
        return std::ranges::count(characters, peek()) > 0;
    }

    /// Passes the characters if they come next.
    bool skip(std::string_view characters) {
        const bool found = rest().starts_with(characters);
        next_ += found ? characters.size() : 0;
        return found;
    }

    /// The next field, which is empty at the end of the line.
    std::string_view word() {
        peek();
        const char* const begin = next_;
        while (!at_field_end(next_)) ++next_;
        return {begin, next_};
    }

    /// The next field if it is a whole number below 10^18.
    std::optional<std::uint64_t> try_natural() {
        peek();
        const char* position = next_;
        std::uint64_t value = 0;
        if (std::endian::native == std::endian::little && end_ - position >= 8) {
            position += read_leading_digits(position, value);
        }
        for (; position != end_ && static_cast<unsigned char>(*position - '0') < 10; ++position) {
            value = 10 * value + static_cast<unsigned>(*position - '0');
        }
        if (position == next_ || position - next_ > 18) return std::nullopt;
        if (!at_field_end(position)) return std::nullopt;
        next_ = position;
        return value;
    }

    std::uint64_t natural(const char* meaning) {
        const auto value = try_natural();
        if (!value) fail_expecting(meaning, word());
        return *value;
    }

    /// A field of printable ASCII, for the caller to convert.
    std::string_view number(const char* meaning) {
        const std::string_view field = word();
        if (field.empty() || std::ranges::any_of(field, is_unprintable))
            fail_expecting(meaning, field);
        return field;
    }

    void expect_line_end() {
        if (!at_line_end()) fail_expecting("the end of the line", word());
    }

    [[nodiscard]] std::string_view rest() const { return {next_, end_}; }
    [[nodiscard]] std::uint64_t line() const { return line_; }

    template <class... Parts>
    [[noreturn, gnu::noinline]] void fail(const Parts&... message) const {
        throw std::invalid_argument(text("line ", line_, ": ", message...));
    }

    [[noreturn, gnu::noinline]] void fail_expecting(const char* meaning,
                                                    std::string_view found) const {
        std::string shown(found.substr(0, 40));
        std::ranges::replace_if(shown, is_unprintable, '?');
        fail("expected ", meaning, ", found ", found.empty() ? "nothing" : "'" + shown + "'");
    }

  private:
    /// Converts the digits that begin eight characters all at once, and returns their number.
    static int read_leading_digits(const char* characters, std::uint64_t& value) {
        constexpr std::uint64_t ones = 0x0101010101010101;
        std::uint64_t bytes = 0;
        std::memcpy(&bytes, characters, 8);
        bytes ^= '0' * ones;
        const int count = std::countr_zero((bytes | (bytes + 0x76 * ones)) & 0x80 * ones) / 8;
        if (count == 0) return 0;
        value = bytes << (64 - 8 * count);
        value = (value * 10 + (value >> 8)) & 0x00ff00ff00ff00ff;
        value = (value * 100 + (value >> 16)) & 0x0000ffff0000ffff;
        value = (value * 10000 + (value >> 32)) & 0xffffffff;
        return count;
    }

    static bool is_unprintable(char c) { return c < ' ' || c > '~'; }
    static bool is_blank(char c) { return c == ' ' || c == '\t'; }
    static bool ends_line(char c) { return c == '\n' || c == '\r'; }

    [[nodiscard]] bool at_field_end(const char* position) const {
        return position == end_ || is_blank(*position) || ends_line(*position);
    }

    const char* next_;
    const char* end_;
    const Control& control_;
    std::uint64_t line_ = 0;
};

}  // namespace pyrandis
