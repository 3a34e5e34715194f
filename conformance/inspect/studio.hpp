#pragma once

#include <optional>
#include <string>
#include <vector>

#include "gpu/render/painter.hpp"
#include "inspect/page.hpp"
#include "inspect/subject.hpp"

namespace rigcoat::conformance {

/// Takes the report's pictures. Without a device, or once it has failed, they have captions and no image.
class studio {
public:
    /// A studio that draws nothing, for this reason.
    explicit studio(std::string reason) : problem_(std::move(reason)) {}
    studio(const subject& what, const std::string& device);

    /// `compose` is called only if there is a device. A picture with an `overview_name` also joins the strip
    /// at the top of the page.
    picture take(std::string title, std::string figure, const std::function<render::scene()>& compose,
                 const std::string& overview_name = "");

    /// Why pictures are missing, or nothing.
    [[nodiscard]] const std::string& problem() const { return problem_; }
    [[nodiscard]] const std::string& device() const { return device_; }
    [[nodiscard]] std::size_t count() const { return count_; }
    /// The strip, whose `png` is empty if nothing was drawn.
    [[nodiscard]] picture overview() const;

private:
    std::optional<render::painter> painter_;
    decltype(subject::progress) progress_;
    std::string problem_, device_, panel_names_;
    std::vector<render::image> panels_;
    std::size_t count_ = 0;
};

}  // namespace rigcoat::conformance
