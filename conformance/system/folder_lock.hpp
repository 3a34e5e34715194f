#pragma once

#include <filesystem>

namespace rigcoat::conformance {

/// Waits until no other process holds a lock on this folder. It leaves no file behind, and the system
/// releases it if the process dies. On a file system without locks it does nothing.
class folder_lock {
public:
    explicit folder_lock(const std::filesystem::path& folder);
    ~folder_lock();
    folder_lock(const folder_lock&) = delete;
    folder_lock& operator=(const folder_lock&) = delete;

private:
#ifdef _WIN32
    void* mutex_;
#else
    int descriptor_;
#endif
};

}  // namespace rigcoat::conformance
