// compile_hlsl dxc|fxc PROFILE FILE...: a Windows program that compiles HLSL with Microsoft's libraries, for
// where their own programs cannot be had. It prints what the compiler says, and fails if that is anything.
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <stdexcept>
#include <string>

#include <d3dcompiler.h>
#include <windows.h>

// MinGW has no dxcapi.h. These are the parts of its interfaces that are called here, and the slots before
// them.
struct dxc_source {
    const void* text;
    SIZE_T size;
    UINT code_page;
};
struct dxc_result : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE status(HRESULT*) = 0;
    virtual HRESULT STDMETHODCALLTYPE code(ID3DBlob**) = 0;
    virtual HRESULT STDMETHODCALLTYPE messages(ID3DBlob**) = 0;
};
struct dxc_compiler : IUnknown {
    virtual HRESULT STDMETHODCALLTYPE compile(const dxc_source*, LPCWSTR*, UINT32, IUnknown*, REFIID,
                                              dxc_result**) = 0;
};
struct dxc_library : IUnknown {
    virtual void unused_3() = 0, unused_4() = 0, unused_5() = 0, unused_6() = 0, unused_7() = 0,
                 unused_8() = 0;
    virtual HRESULT STDMETHODCALLTYPE create_include_handler(IUnknown**) = 0;
};

namespace {

struct outcome {
    HRESULT status = E_FAIL;
    ID3DBlob* messages = nullptr;
};

GUID guid(LPCWSTR text) {
    GUID found{};
    IIDFromString(text, &found);
    return found;
}

template <class Function>
Function exported(const char* library, const char* name) {
    const FARPROC found = GetProcAddress(LoadLibraryA(library), name);
    if (found == nullptr) throw std::runtime_error(std::string("cannot load ") + library);
    return reinterpret_cast<Function>(reinterpret_cast<void (*)()>(found));
}

template <class Interface>
Interface* dxc_instance(LPCWSTR of_class, LPCWSTR with_interface) {
    const auto create =
        exported<HRESULT(WINAPI*)(REFCLSID, REFIID, Interface**)>("dxcompiler.dll", "DxcCreateInstance");
    Interface* made = nullptr;
    if (FAILED(create(guid(of_class), guid(with_interface), &made)))
        throw std::runtime_error("cannot start DXC");
    return made;
}

outcome by_dxc(const std::filesystem::path& file, const std::string& profile) {
    static auto* const compiler = dxc_instance<dxc_compiler>(L"{73E22D93-E6CE-47F3-B5BF-F0664F39C1B0}",
                                                             L"{228B4687-5A6A-4730-900C-9702B2203F54}");
    static auto* const library = dxc_instance<dxc_library>(L"{6245D6AF-66E0-48FD-80B4-4D271796748C}",
                                                           L"{E5204DC7-D18C-4C3C-BDFB-851673980FE7}");
    std::ifstream stream(file, std::ios::binary);
    const std::string text(std::istreambuf_iterator<char>(stream), {});
    const dxc_source source{text.data(), text.size(), CP_UTF8};
    const std::wstring target(profile.begin(), profile.end());
    LPCWSTR arguments[] = {file.c_str(), L"-T", target.c_str(), L"-HV", L"2021", L"-WX"};
    IUnknown* includes = nullptr;
    dxc_result* result = nullptr;
    outcome done;
    if (SUCCEEDED(library->create_include_handler(&includes)) &&
        SUCCEEDED(compiler->compile(&source, arguments, std::size(arguments), includes,
                                    guid(L"{CEDB484A-D4E9-445A-B991-CA21CA157DC2}"), &result))) {
        result->status(&done.status);
        result->messages(&done.messages);
    }
    return done;
}

outcome by_fxc(const std::filesystem::path& file, const std::string& profile) {
    const auto compile = exported<decltype(&D3DCompileFromFile)>("d3dcompiler_47.dll", "D3DCompileFromFile");
    ID3DBlob* code = nullptr;
    outcome done;
    done.status = compile(file.c_str(), nullptr, D3D_COMPILE_STANDARD_FILE_INCLUDE, "main", profile.c_str(),
                          D3DCOMPILE_ENABLE_STRICTNESS, 0, &code, &done.messages);
    return done;
}

}  // namespace

int main(int argc, char** argv) try {
    int failures = 0;
    for (int i = 3; i < argc; ++i) {
        const outcome done = (argv[1] == std::string("dxc") ? by_dxc : by_fxc)(argv[i], argv[2]);
        std::string said;
        if (done.messages != nullptr)
            said.assign(static_cast<const char*>(done.messages->GetBufferPointer()),
                        done.messages->GetBufferSize());
        if (SUCCEEDED(done.status) && said.c_str()[0] == '\0') continue;
        std::printf("%s does not compile cleanly:\n%s\n", argv[i], said.c_str());
        std::fflush(stdout);
        ++failures;
    }
    return failures == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "compile_hlsl: %s\n", error.what());
    return 2;
}
