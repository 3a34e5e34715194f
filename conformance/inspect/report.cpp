#include "inspect/report.hpp"

#include <iomanip>
#include <sstream>

namespace rigcoat::conformance {

std::string decimal(double value, int places) {
    std::ostringstream text;
    text << std::fixed << std::setprecision(places) << value;
    return text.str();
}

std::string grouped(std::size_t count) {
    std::string digits = std::to_string(count);
    for (std::size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
    return digits;
}

std::string millimetres(double mm) {
    int places = 0;
    for (double limit = 100; mm != 0 && mm < limit && places < 4; limit /= 10) ++places;
    return decimal(mm, places) + " mm";
}

}  // namespace rigcoat::conformance
