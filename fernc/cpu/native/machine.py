"""Has LLVM compile a module for this processor, and load the code."""

import ctypes
from functools import cache
from typing import Any

import llvmlite
from llvmlite import binding

ENTRY = "fernc_entry"

# Code lives for as long as the engine that loaded it.
_ENGINES: list[Any] = []


@cache
def description() -> str:
    """Code is only good for the machine that this describes."""
    return " ".join((llvmlite.__version__, binding.get_process_triple(), *_processor()))


def object_code(text: str) -> bytes:
    machine, module = _new_machine(), binding.parse_assembly(text, binding.create_context())
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    # Level 3 and interleaved vectors take half as long again to compile, and run no faster.
    options = binding.create_pipeline_tuning_options(speed_level=2)
    options.loop_vectorization = options.slp_vectorization = True
    options.loop_interleaving = False
    passes = binding.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)
    return bytes(machine.emit_object(module))


def entry_address(code: bytes) -> int:
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), _new_machine())
    engine.add_object_file(binding.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _ENGINES.append(engine)
    return int(engine.get_function_address(ENTRY))


@cache
def _processor() -> tuple[str, str]:
    try:
        features = binding.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list them on every system
        features = ""
    return binding.get_host_cpu_name(), features


def _new_machine() -> Any:
    """An engine takes its machine for its own."""
    name, features = _processor()
    target = _target()
    placing = "default"
    if target.name.startswith("x86"):
        # MCJIT needs static code here. Gathering a vector is slower than reading each number.
        placing, features = "static", f"{features},+prefer-no-gather,+prefer-no-scatter"
    return target.create_target_machine(name, features, 2, placing, "jitdefault", jit=True)


@cache
def _target() -> Any:
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    for name in "PyMem_RawMalloc", "PyMem_RawFree":
        binding.add_symbol(name, ctypes.cast(ctypes.pythonapi[name], ctypes.c_void_p).value)
    return binding.Target.from_triple(binding.get_process_triple())
