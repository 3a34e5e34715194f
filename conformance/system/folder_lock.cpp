#include "system/folder_lock.hpp"

#include <cerrno>

#ifdef _WIN32
#include <windows.h>
#else
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

namespace rigcoat::conformance {

#ifdef _WIN32

// Windows cannot lock a folder. Locks are brief, so one mutex serves them all.
folder_lock::folder_lock(const std::filesystem::path& /*folder*/)
    : mutex_(CreateMutexW(nullptr, FALSE, L"rigcoat-folder-lock")) {
    if (mutex_ != nullptr) WaitForSingleObject(mutex_, INFINITE);
}

folder_lock::~folder_lock() {
    if (mutex_ == nullptr) return;
    ReleaseMutex(mutex_);
    CloseHandle(mutex_);
}

#else

folder_lock::folder_lock(const std::filesystem::path& folder)
    : descriptor_(open(folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)) {
    while (descriptor_ >= 0 && flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) {
    }
}

folder_lock::~folder_lock() {
    if (descriptor_ >= 0) close(descriptor_);
}

#endif

}  // namespace rigcoat::conformance
