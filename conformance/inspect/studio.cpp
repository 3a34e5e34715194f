#include "inspect/studio.hpp"

#include <algorithm>
#include <stdexcept>

#include "inspect/framing.hpp"

namespace rigcoat::conformance {

studio::studio(const subject& what, const std::string& device) : progress_(what.progress) {
    try {
        painter_ = render::open_painter(device, picture_width, picture_height);
        device_ = painter_->device;
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
    }
}

picture studio::take(std::string title, std::string figure, const std::function<render::scene()>& compose,
                     const std::string& overview_name) {
    constexpr std::size_t most_pictures = 19;
    picture taken{std::move(title), std::move(figure), ""};
    if (!painter_) return taken;
    progress_("drawing", static_cast<double>(std::min(count_, most_pictures)) / most_pictures);
    try {
        render::image drawn = painter_->paint(compose());
        taken.png = render::to_png(drawn);
        ++count_;
        if (overview_name.empty()) return taken;
        panels_.push_back(std::move(drawn));
        panel_names_ += (panel_names_.empty() ? "" : "; ") + overview_name;
    } catch (const std::runtime_error& error) {
        problem_ = error.what();
        painter_.reset();
    }
    return taken;
}

picture studio::overview() const {
    if (panels_.empty()) return {};
    return {"Overview", "From the left: " + panel_names_ + ".", render::to_png(render::make_strip(panels_))};
}

}  // namespace rigcoat::conformance
