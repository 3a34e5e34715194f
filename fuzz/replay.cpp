#include <filesystem>
#include <iostream>

#include "fuzz.hpp"
#include "system/files.hpp"

// Runs a fuzz target on every file in a folder, for builds without libFuzzer.
int main(int argc, char** argv) try {
    if (argc != 2) throw std::runtime_error("give the folder of inputs");
    std::size_t count = 0;
    for (const auto& entry : std::filesystem::directory_iterator(argv[1])) {
        std::cout << entry.path().string() << '\n' << std::flush;
        const std::string text = rigcoat::conformance::read_file(entry.path());
        const std::vector<std::uint8_t> data(text.begin(), text.end());
        LLVMFuzzerTestOneInput(data.data(), data.size());
        ++count;
    }
    if (count == 0) throw std::runtime_error("the folder holds no input");
    return 0;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
