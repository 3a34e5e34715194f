// This defines the identifiers that the other headers declare, so it comes first.
#include <initguid.h>

#include <d3d12.h>
#include <d3d12shader.h>
#include <d3dcompiler.h>
#include <dxgi1_4.h>
#include <fcntl.h>
#include <io.h>
#include <wrl/client.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "../records.hpp"

// The passes on Direct3D 12: a Windows program that obeys the records of records.hpp. Buffer n of a pass is
// register tn, or un if the pass writes it. Its constants are b0, and the dispatch's workgroup counts b1.
//
//   device.exe [PART_OF_THE_ADAPTER'S_NAME]
namespace {

using Microsoft::WRL::ComPtr;
using rigcoat::conformance::compute::record_kind;
using words = std::vector<std::uint32_t>;

constexpr UINT slot_count = 8, constant_words = 16;
// The root signature's parameters.
constexpr UINT constants_parameter = 0, counts_parameter = 1, first_read = 2,
               first_written = first_read + slot_count;

void check(HRESULT result, const char* call) {
    if (SUCCEEDED(result)) return;
    std::array<char, 16> code{};
    std::snprintf(code.data(), code.size(), "0x%08lX", static_cast<unsigned long>(result));
    throw std::runtime_error(std::string(call) + " failed with " + code.data());
}

std::string lower_case(std::string text) {
    for (char& c : text) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return text;
}

class gpu {
public:
    std::string name;

    explicit gpu(const std::string& wanted) {
        open_device(wanted);
        const D3D12_COMMAND_QUEUE_DESC queue{.Type = D3D12_COMMAND_LIST_TYPE_DIRECT};
        check(device_->CreateCommandQueue(&queue, IID_PPV_ARGS(&queue_)), "CreateCommandQueue");
        check(device_->CreateCommandAllocator(queue.Type, IID_PPV_ARGS(&allocator_)),
              "CreateCommandAllocator");
        check(device_->CreateCommandList(0, queue.Type, allocator_.Get(), nullptr, IID_PPV_ARGS(&list_)),
              "CreateCommandList");
        check(device_->CreateFence(0, D3D12_FENCE_FLAG_NONE, IID_PPV_ARGS(&fence_)), "CreateFence");
        make_root_signature();
    }

    void make(UINT id, UINT size) { buffers_[id] = {new_buffer(D3D12_HEAP_TYPE_DEFAULT, size)}; }

    void release(UINT id) {
        in_use_.push_back(buffers_[id].resource);
        buffers_.erase(id);
    }

    void update(UINT id, UINT offset, const void* data, UINT size) {
        constexpr std::size_t most_staged = std::size_t{64} << 20;
        if (staged_bytes_ > most_staged) finish();
        const auto staging = in_use_.emplace_back(new_buffer(D3D12_HEAP_TYPE_UPLOAD, size));
        staged_bytes_ += size;
        void* mapped = nullptr;
        check(staging->Map(0, nullptr, &mapped), "Map");
        std::memcpy(mapped, data, size);
        staging->Unmap(0, nullptr);
        list_->CopyBufferRegion(as(id, D3D12_RESOURCE_STATE_COPY_DEST), offset, staging.Get(), 0, size);
    }

    void copy(UINT to, UINT to_offset, UINT from, UINT from_offset, UINT size) {
        list_->CopyBufferRegion(as(to, D3D12_RESOURCE_STATE_COPY_DEST), to_offset,
                                as(from, D3D12_RESOURCE_STATE_COPY_SOURCE), from_offset, size);
    }

    /// Returns the size of its workgroup.
    std::array<UINT, 3> compile(UINT id, std::string text) {
        text.insert(0, "#line 1 \"line \"\n");  // in place of a made-up file name in the log
        ComPtr<ID3DBlob> code, log;
        const HRESULT compiled = D3DCompile(text.data(), text.size(), nullptr, nullptr, nullptr, "main",
                                            "cs_5_0", 0, 0, &code, &log);
        if (FAILED(compiled) && log)
            throw std::runtime_error(static_cast<const char*>(log->GetBufferPointer()));
        check(compiled, "D3DCompile");

        ComPtr<ID3D12ShaderReflection> reflection;
        check(D3DReflect(code->GetBufferPointer(), code->GetBufferSize(), IID_ID3D12ShaderReflection,
                         &reflection),
              "D3DReflect");
        shader made;
        D3D12_SHADER_INPUT_BIND_DESC input{};
        for (UINT n = 0; SUCCEEDED(reflection->GetResourceBindingDesc(n, &input)); ++n) {
            const bool read = input.Type == D3D_SIT_STRUCTURED || input.Type == D3D_SIT_BYTEADDRESS,
                       written =
                           input.Type == D3D_SIT_UAV_RWSTRUCTURED || input.Type == D3D_SIT_UAV_RWBYTEADDRESS;
            if (input.Type == D3D_SIT_CBUFFER && input.BindPoint <= counts_parameter) continue;
            if (!(read || written) || input.BindPoint >= slot_count) {
                throw std::runtime_error(
                    std::string(input.Name) +
                    " is not b0, b1, or a structured or raw buffer in a register below 8");
            }
            made.slots.emplace_back(input.BindPoint, written);
        }
        const D3D12_COMPUTE_PIPELINE_STATE_DESC pipeline{
            .pRootSignature = root_.Get(), .CS = {code->GetBufferPointer(), code->GetBufferSize()}};
        check(device_->CreateComputePipelineState(&pipeline, IID_PPV_ARGS(&made.pipeline)),
              "CreateComputePipelineState");
        shaders_[id] = made;
        std::array<UINT, 3> size{};
        reflection->GetThreadGroupSize(&size[0], &size[1], &size[2]);
        return size;
    }

    void dispatch(UINT id, const UINT* counts, const UINT* slots, const void* constants) {
        const shader& pass = shaders_.at(id);
        list_->SetPipelineState(pass.pipeline.Get());
        list_->SetComputeRootSignature(root_.Get());
        list_->SetComputeRoot32BitConstants(constants_parameter, constant_words, constants, 0);
        list_->SetComputeRoot32BitConstants(counts_parameter, 3, counts, 0);
        std::map<UINT, bool> bound;
        for (const auto& [slot, written] : pass.slots) {
            // A buffer has one state at a time. Only the debug layer would say so.
            if (bound.emplace(slots[slot], written).first->second != written)
                throw std::runtime_error("a dispatch binds one buffer both to read and to write");
            if (written) {
                list_->SetComputeRootUnorderedAccessView(
                    first_written + slot,
                    as(slots[slot], D3D12_RESOURCE_STATE_UNORDERED_ACCESS)->GetGPUVirtualAddress());
            } else {
                list_->SetComputeRootShaderResourceView(
                    first_read + slot,
                    as(slots[slot], D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE)->GetGPUVirtualAddress());
            }
        }
        list_->Dispatch(counts[0], counts[1], counts[2]);
    }

    /// Orders the passes that write one buffer in turn. Any other change of use is a transition, in `as`.
    void barrier() {
        const D3D12_RESOURCE_BARRIER every_buffer{.Type = D3D12_RESOURCE_BARRIER_TYPE_UAV, .UAV = {nullptr}};
        list_->ResourceBarrier(1, &every_buffer);
    }

    std::string read(UINT id, UINT size) {
        const auto staging = new_buffer(D3D12_HEAP_TYPE_READBACK, size);
        list_->CopyBufferRegion(staging.Get(), 0, as(id, D3D12_RESOURCE_STATE_COPY_SOURCE), 0, size);
        finish();
        void* mapped = nullptr;
        check(staging->Map(0, nullptr, &mapped), "Map");
        std::string contents(static_cast<const char*>(mapped), size);
        staging->Unmap(0, nullptr);
        return contents;
    }

private:
    struct buffer {
        ComPtr<ID3D12Resource> resource;
        D3D12_RESOURCE_STATES state = D3D12_RESOURCE_STATE_COMMON;
    };

    struct shader {
        ComPtr<ID3D12PipelineState> pipeline;
        std::vector<std::pair<UINT, bool>> slots;  ///< those that it uses, and whether it writes each
    };

    void open_device(const std::string& wanted) {
        ComPtr<IDXGIFactory1> factory;
        CreateDXGIFactory1(IID_PPV_ARGS(&factory));
        std::string seen;
        ComPtr<IDXGIAdapter1> adapter;
        for (UINT n = 0; factory && SUCCEEDED(factory->EnumAdapters1(n, adapter.ReleaseAndGetAddressOf()));
             ++n) {
            DXGI_ADAPTER_DESC1 about{};
            adapter->GetDesc1(&about);
            name.assign(about.Description, about.Description + std::wcslen(about.Description));
            if (lower_case(name).find(lower_case(wanted)) == std::string::npos) {
                seen += (seen.empty() ? "" : ", ") + name;
            } else if (SUCCEEDED(D3D12CreateDevice(adapter.Get(), D3D_FEATURE_LEVEL_11_0,
                                                   IID_PPV_ARGS(&device_)))) {
                return;
            }
        }
        if (seen.empty())
            throw std::runtime_error(
                "there is no Direct3D 12 device; Wine needs a Vulkan driver, such as Mesa's lavapipe");
        throw std::runtime_error("no usable Direct3D 12 device has \"" + wanted +
                                 "\" in its name; there are: " + seen);
    }

    /// One serves every pass, with no descriptor heap.
    void make_root_signature() {
        std::vector<D3D12_ROOT_PARAMETER> parameters{
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {0, 0, constant_words}},
            {.ParameterType = D3D12_ROOT_PARAMETER_TYPE_32BIT_CONSTANTS, .Constants = {1, 0, 3}}};
        for (const auto type : {D3D12_ROOT_PARAMETER_TYPE_SRV, D3D12_ROOT_PARAMETER_TYPE_UAV}) {
            for (UINT slot = 0; slot < slot_count; ++slot)
                parameters.push_back({.ParameterType = type, .Descriptor = {slot, 0}});
        }
        const D3D12_ROOT_SIGNATURE_DESC root{static_cast<UINT>(parameters.size()), parameters.data()};
        ComPtr<ID3DBlob> stored;
        check(D3D12SerializeRootSignature(&root, D3D_ROOT_SIGNATURE_VERSION_1, &stored, nullptr),
              "D3D12SerializeRootSignature");
        check(device_->CreateRootSignature(0, stored->GetBufferPointer(), stored->GetBufferSize(),
                                           IID_PPV_ARGS(&root_)),
              "CreateRootSignature");
    }

    ComPtr<ID3D12Resource> new_buffer(D3D12_HEAP_TYPE type, UINT size) {
        const D3D12_HEAP_PROPERTIES heap{.Type = type};
        const D3D12_RESOURCE_DESC about{.Dimension = D3D12_RESOURCE_DIMENSION_BUFFER,
                                        .Width = size,
                                        .Height = 1,
                                        .DepthOrArraySize = 1,
                                        .MipLevels = 1,
                                        .SampleDesc = {1, 0},
                                        .Layout = D3D12_TEXTURE_LAYOUT_ROW_MAJOR,
                                        .Flags = type == D3D12_HEAP_TYPE_DEFAULT
                                                     ? D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS
                                                     : D3D12_RESOURCE_FLAG_NONE};
        const D3D12_RESOURCE_STATES state = type == D3D12_HEAP_TYPE_UPLOAD ? D3D12_RESOURCE_STATE_GENERIC_READ
                                            : type == D3D12_HEAP_TYPE_READBACK
                                                ? D3D12_RESOURCE_STATE_COPY_DEST
                                                : D3D12_RESOURCE_STATE_COMMON;
        ComPtr<ID3D12Resource> made;
        check(device_->CreateCommittedResource(&heap, D3D12_HEAP_FLAG_NONE, &about, state, nullptr,
                                               IID_PPV_ARGS(&made)),
              "CreateCommittedResource");
        return made;
    }

    /// A buffer, after any transition that this use needs.
    ID3D12Resource* as(UINT id, D3D12_RESOURCE_STATES state) {
        buffer& used = buffers_.at(id);
        if (used.state != state) {
            const D3D12_RESOURCE_BARRIER change{
                .Type = D3D12_RESOURCE_BARRIER_TYPE_TRANSITION,
                .Transition = {used.resource.Get(), 0, std::exchange(used.state, state), state}};
            list_->ResourceBarrier(1, &change);
        }
        return used.resource.Get();
    }

    /// Runs what has been recorded, and waits. Buffers then decay to the common state.
    void finish() {
        check(list_->Close(), "Close");
        ID3D12CommandList* recorded = list_.Get();
        queue_->ExecuteCommandLists(1, &recorded);
        check(queue_->Signal(fence_.Get(), ++submissions_), "Signal");
        check(fence_->SetEventOnCompletion(submissions_, done_), "SetEventOnCompletion");
        WaitForSingleObject(done_, INFINITE);
        check(device_->GetDeviceRemovedReason(), "the device");
        check(allocator_->Reset(), "Reset");
        check(list_->Reset(allocator_.Get(), nullptr), "Reset");
        in_use_.clear();
        staged_bytes_ = 0;
        for (auto& each : buffers_) each.second.state = D3D12_RESOURCE_STATE_COMMON;
    }

    ComPtr<ID3D12Device> device_;
    ComPtr<ID3D12CommandQueue> queue_;
    ComPtr<ID3D12CommandAllocator> allocator_;
    ComPtr<ID3D12GraphicsCommandList> list_;
    ComPtr<ID3D12RootSignature> root_;
    ComPtr<ID3D12Fence> fence_;
    HANDLE done_ = CreateEventA(nullptr, FALSE, FALSE, nullptr);
    UINT64 submissions_ = 0;
    std::map<UINT, buffer> buffers_;
    std::map<UINT, shader> shaders_;
    std::vector<ComPtr<ID3D12Resource>> in_use_;
    std::size_t staged_bytes_ = 0;
};

bool receive(void* to, std::size_t size) {
    return std::fread(to, 1, size, stdin) == size;
}

void answer(bool failed, const std::string& contents) {
    const std::array<UINT, 2> head{failed, static_cast<UINT>(contents.size())};
    std::fwrite(head.data(), sizeof head, 1, stdout);
    std::fwrite(contents.data(), 1, contents.size(), stdout);
    std::fflush(stdout);
}

/// Returns the record's result, if it has one.
std::string obey(gpu& device, record_kind kind, const words& w, const std::string& data) {
    switch (kind) {
        case record_kind::make:
            device.make(w[0], w[1]);
            break;
        case record_kind::release:
            device.release(w[0]);
            break;
        case record_kind::update:
            device.update(w[0], w[1], data.data(), static_cast<UINT>(data.size()));
            break;
        case record_kind::fill:
            device.update(w[0], w[1], words(w[2] / 4, w[3]).data(), w[2]);
            break;
        case record_kind::copy:
            device.copy(w[0], w[1], w[2], w[3], w[4]);
            break;
        case record_kind::dispatch:
            device.dispatch(w[0], &w[1], &w[4], data.data());
            break;
        case record_kind::barrier:
            device.barrier();
            break;
        case record_kind::read:
            return device.read(w[0], w[1]);
        case record_kind::compile: {
            const std::array<UINT, 3> size = device.compile(w[0], data);
            return {reinterpret_cast<const char*>(size.data()), sizeof size};
        }
    }
    return {};
}

void serve(gpu& device) {
    std::string first_error;
    for (std::array<UINT, 3> head{}; receive(head.data(), sizeof head);) {
        const auto kind = static_cast<record_kind>(head[0]);
        words numbers(head[1]);
        std::string data(head[2], '\0'), result, error;
        if (!receive(numbers.data(), 4 * numbers.size()) || !receive(data.data(), data.size())) return;
        try {
            result = obey(device, kind, numbers, data);
        } catch (const std::exception& thrown) {
            error = thrown.what();
        }
        if (kind != record_kind::compile && first_error.empty() && !error.empty())
            first_error = "Direct3D 12: " + error;
        if (kind == record_kind::read) error = std::exchange(first_error, "");
        if (kind == record_kind::read || kind == record_kind::compile)
            answer(!error.empty(), error.empty() ? result : error);
    }
}

}  // namespace

int main(int argc, char** argv) {
    _setmode(_fileno(stdin), _O_BINARY);
    _setmode(_fileno(stdout), _O_BINARY);
    try {
        gpu device(argc > 1 ? argv[1] : "");
        const auto wine_version = reinterpret_cast<const char* (*)()>(
            reinterpret_cast<void*>(GetProcAddress(GetModuleHandleA("ntdll.dll"), "wine_get_version")));
        answer(false, device.name + (wine_version != nullptr ? std::string("/Wine ") + wine_version() : ""));
        serve(device);
        std::exit(0);  // without releasing the device, which crashes Wine 8
    } catch (const std::exception& error) {
        answer(true, error.what());
        return 2;
    }
}
