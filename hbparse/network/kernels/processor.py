"""What the processor that Numba compiles for can do."""

from functools import cache

from llvmlite import binding

DOT_PRODUCT = "dotprod"
_SUM_OF_BYTES = """
define i32 @sum(<16 x i8> %a, <16 x i8> %b) {
  %wide_a = sext <16 x i8> %a to <16 x i32>
  %wide_b = sext <16 x i8> %b to <16 x i32>
  %products = mul <16 x i32> %wide_a, %wide_b
  %sum = call i32 @llvm.vector.reduce.add.v16i32(<16 x i32> %products)
  ret i32 %sum
}
declare i32 @llvm.vector.reduce.add.v16i32(<16 x i32>)
"""


@cache
def features_of(triple: str, name: str, listed: str) -> frozenset[str]:
    """From LLVM's names for the system, the processor and its features."""
    features = frozenset(feature[1:] for feature in listed.split(",") if feature.startswith("+"))
    if not triple.startswith(("aarch64", "arm64")):
        return features
    # On ARM, the processor's name implies features that are not listed. So see what LLVM emits.
    machine = binding.Target.from_triple(triple).create_target_machine(name, listed)
    has_it = "sdot" in machine.emit_assembly(binding.parse_assembly(_SUM_OF_BYTES))
    return features | {DOT_PRODUCT} if has_it else features
