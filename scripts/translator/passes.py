"""Compiles the passes and the suite's kernels as HLSL round the committed functions, for `conform --shaders`."""

import re
import subprocess
from array import array
from pathlib import Path

from translate import Declarations, Refusal, Translator, reachable

BUFFER = re.compile(r"layout\((?:std430, *)?binding = (\d+)\)((?:\s+(?:readonly|writeonly|restrict|coherent))*)"
                    r"\s+buffer \w+\s*\{\s*(\w+) (\w+)\[\];\s*\};")
CONSTANTS = re.compile(r"layout\(push_constant\) uniform (\w+)\s*(\{[^}]*\})\s*(\w*);")
WORKGROUP = re.compile(r"layout\((local_size_x = [^)]*)\) in;")

COMPUTE_VARIABLES = """static uint3 gl_GlobalInvocationID, gl_WorkGroupID, gl_LocalInvocationID, gl_NumWorkGroups;
static uint3 gl_WorkGroupSize;
static uint gl_LocalInvocationIndex, replaced_;
"""
# HLSL cannot ask for the number of workgroups. It borrows SV_GroupThreadID, which `count_workgroups` then relabels.
COMPUTE_ENTRY = """[numthreads({size})]
void main(uint3 thread : SV_DispatchThreadID, uint3 group : SV_GroupID, uint lane : SV_GroupIndex,
          uint3 groups : SV_GroupThreadID) {{
    gl_WorkGroupSize = uint3({size});
    gl_GlobalInvocationID = thread;
    gl_WorkGroupID = group;
    gl_LocalInvocationID = thread - group * gl_WorkGroupSize;
    gl_LocalInvocationIndex = lane;
    gl_NumWorkGroups = groups;
    main_();
}}
"""
VERTEX_VARIABLES = "static int gl_VertexIndex, gl_InstanceIndex, gl_Layer;\nstatic float4 gl_Position;\n"
VERTEX_ENTRY = """float4 main(uint vertex : SV_VertexID, uint instance : SV_InstanceID,
            out uint layer : SV_RenderTargetArrayIndex) : SV_Position {
    gl_VertexIndex = vertex;
    gl_InstanceIndex = instance;
    main_();
    layer = gl_Layer;
    return gl_Position;
}
"""


def translate_bindings(file: Path, declared: Declarations) -> str:
    """The HLSL for a pass or one of its includes, less the entry point."""

    def buffer(match: re.Match[str]) -> str:
        kind = "StructuredBuffer" if "readonly" in match[2] else "RWStructuredBuffer"
        return f"[[vk::binding {(int(match[1]), 0)}]] {kind}<{match[3]}> {match[4]};" + "\n" * match[0].count("\n")

    def constants(match: re.Match[str]) -> str:
        if not match[3]:
            return f"PUSH_CONSTANTS {match[1]} {match[2]};"
        return f"struct {match[1]} {match[2]};\nPUSH_CONSTANTS Pushed {{ {match[1]} {match[3]}; }};"

    source = re.sub(r"^#(version|extension) .*", "", file.read_text(encoding="utf-8"), flags=re.M)
    source = source.replace('#include "../rigcoat/', '#include "rigcoat/').replace('#include "passes/', '#include "')
    source = CONSTANTS.sub(constants, BUFFER.sub(buffer, WORKGROUP.sub("", source)))
    text = Translator(str(file), source, declared, bound=True).text()
    # A plain global is a uniform in HLSL.
    text = re.sub(r"^(\w+ \w+(\[\w+\])?;)", r"static \1", text, flags=re.M)
    text = text.replace("PUSH_CONSTANTS", "[[vk::push_constant]] cbuffer")
    return text.replace("void main()", "void main_()")


def count_workgroups(module: Path) -> None:
    """Turns the LocalInvocationId built-in into NumWorkgroups."""
    op_decorate, built_in, local_invocation_id, num_workgroups = 71, 11, 27, 24
    words = array("I", module.read_bytes())
    at = 5
    while at < len(words):
        if words[at] == 4 << 16 | op_decorate and (words[at + 2], words[at + 3]) == (built_in, local_invocation_id):
            words[at + 3] = num_workgroups
        at += words[at] >> 16
    module.write_bytes(words.tobytes())


def output_name(file: Path) -> str:
    return file.name if file.suffix == ".vert" else file.stem


def own_includes(file: Path, shader_root: Path) -> list[Path]:
    """What a pass includes besides the functions."""
    return [path for path in reachable(file, shader_root)
            if path.suffix == ".glsl" and path.parent != shader_root / "rigcoat"]


def foreign_files(passes: list[Path], shader_root: Path, out: Path) -> list[Path]:
    """Files that compiling would replace, and that no earlier build wrote. A pass's HLSL vouches for its others."""
    written: set[Path] = set()
    earlier: set[Path] = set()
    for file in passes:
        hlsl = out / f"{output_name(file)}.hlsl"
        outputs = {hlsl, hlsl.with_suffix(".spv"), *(out / f"{p.stem}.hlsli" for p in own_includes(file, shader_root))}
        written |= outputs
        if hlsl.is_file() and hlsl.read_text("latin-1").startswith((COMPUTE_VARIABLES, VERTEX_VARIABLES)):
            earlier |= outputs
    return sorted(path for path in written - earlier if path.exists() and path.stat().st_size != 0)


def compile_pass(file: Path, shader_root: Path, out: Path, glslang: str) -> None:
    """Writes the pass's HLSL and SPIR-V into `out`. The functions come from the committed .hlsli files."""
    sources = {path: path.read_text(encoding="utf-8") for path in reachable(file, shader_root)}
    declared = Declarations()
    for source in sources.values():
        declared.add(source)
    for path in own_includes(file, shader_root):
        (out / f"{path.stem}.hlsli").write_text(translate_bindings(path, declared), encoding="utf-8")

    text = translate_bindings(file, declared)
    if file.suffix == ".vert":
        text = VERTEX_VARIABLES + text + VERTEX_ENTRY
    else:
        workgroup = WORKGROUP.search("".join(sources.values()))
        if workgroup is None:
            raise Refusal(f"{file}: it gives no workgroup size")
        sides = dict(re.findall(r"local_size_(\w) = (\w+)", workgroup[1]))
        size = ", ".join(sides.get(axis, "1") for axis in "xyz")
        text = COMPUTE_VARIABLES + text + COMPUTE_ENTRY.format(size=size)
    hlsl, module = out / f"{output_name(file)}.hlsl", out / f"{output_name(file)}.spv"
    hlsl.write_text(text, encoding="utf-8")
    compiled = subprocess.run(
        [glslang, "--quiet", "-D", "-V", "--target-env", "vulkan1.1", "-S", file.suffix[1:], "-e", "main",
         f"-I{shader_root / 'hlsl'}", "-o", str(module), str(hlsl)], capture_output=True, text=True, check=False)
    if compiled.returncode != 0 or "WARNING" in compiled.stdout:
        raise Refusal(f"{file}: its HLSL does not compile cleanly:\n{compiled.stdout}{compiled.stderr}")
    count_workgroups(module)
