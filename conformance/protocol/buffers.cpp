#include "protocol/buffers.hpp"

namespace rigcoat::conformance {

buffers::buffers(std::initializer_list<std::pair<std::string, buffer_value>> entries) {
    for (const auto& [name, value] : entries) entries_[name] = value.data;
}

void buffers::set(const std::string& name, buffer_value value) {
    entries_[name] = std::move(value.data);
}

const bytes& buffers::raw(const std::string& name) const {
    const auto found = entries_.find(name);
    if (found == entries_.end()) throw std::runtime_error("there is no buffer " + name);
    return found->second;
}

}  // namespace rigcoat::conformance
