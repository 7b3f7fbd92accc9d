// Sets that are listed one at a time.
#pragma once

#include "pyrandis/core/graph.hpp"

namespace pyrandis {

class SetStream {
  public:
    virtual ~SetStream() = default;

    /// The next set, in no order, or null at the end. An interrupted call loses no set.
    virtual const Vertices* next(Control& control) = 0;
};

}  // namespace pyrandis
