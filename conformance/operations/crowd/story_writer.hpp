#pragma once

#include <map>
#include <optional>

#include <rigcoat/core/pass.hpp>

#include "protocol/crowd.hpp"

// Writes the requests that protocol/crowd.hpp reads.
namespace rigcoat::conformance {

buffers story_request(const story& plans);

/// A copy of a planner's records, with no reads.
story_plan story_plan_of(const crowd_plan& plan);

/// Writes a story by hand, so that its bytes do not follow the planner's. It puts a barrier before each
/// command that needs one. Offsets and sizes are in bytes.
class story_writer {
public:
    using workgroups = std::array<std::uint32_t, 3>;

    /// It takes the lowest free number.
    crowd_buffer make(std::size_t size);
    /// A new buffer that starts with these bytes.
    crowd_buffer make_with(const buffer_value& contents);
    crowd_buffer make_zeros(std::size_t size);
    void free(crowd_buffer buffer);
    [[nodiscard]] std::size_t size(crowd_buffer buffer) const { return spells_.at(buffer).size; }

    void upload(crowd_buffer to, std::size_t offset, const buffer_value& contents);
    void clear(crowd_buffer to, std::size_t offset, std::size_t size);
    void copy(crowd_buffer to, std::size_t to_offset, crowd_buffer from, std::size_t from_offset,
              std::size_t size);
    /// The command stays valid until the next one, for changing its workgroups or constants.
    story_command& dispatch(const pass_dispatch<crowd_buffer>& pass);

    /// These happen when the plan has ended.
    void read_words(crowd_buffer from, std::size_t offset, std::size_t size);
    void read_floats(crowd_buffer from, std::size_t offset, std::size_t size);

    void end_plan();
    /// Ends the last plan.
    buffers request();

private:
    /// CROWD-5.
    struct spell {
        std::size_t size = 0;
        std::uint32_t uses = 0;
    };

    void add(story_command command, const std::map<crowd_buffer, std::uint32_t>& uses);
    void order(const std::map<crowd_buffer, std::uint32_t>& uses);

    story plans_{1};
    std::map<crowd_buffer, spell> spells_;
    std::map<std::size_t, crowd_buffer> spares_;  ///< by binding
};

}  // namespace rigcoat::conformance
