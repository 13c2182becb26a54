"""This module sets Numba's compiler up for our kernels. Users' code is compiled by `checked`.

Numba optimises each function and makes machine code for it, and then does both again in every
caller. Here that is done once, in the entry: the kernel that is called by Python or by address.
A kernel that another kernel calls is a helper, and is kept as LLVM code to be linked in.
"""

import functools
from collections.abc import Iterable
from types import BuiltinFunctionType
from typing import Any

from llvmlite import binding
from numba import extending, types
from numba.core import (
    cgutils,
    codegen,
    compiler,
    ir,
    ir_utils,
    lowering,
    ssa,
    typed_passes,
    typing,
    untyped_passes,
)
from numba.core.compiler_machinery import register_pass
from numba.core.targetconfig import ConfigStack
from numba.cpython import builtins

from makao_sim.common.garbage import rarely_collected
from makao_sim.jit.hooks import require

require(codegen.JITCodeLibrary, "_optimize_functions", "_optimize_final_module", "_final_module")
require(codegen.JITCodeLibrary, "add_ir_module", "_linking_libraries", "finalize", "_finalized")
require(codegen.JITCodeLibrary, "_shared_module", "_get_module_for_linking")
require(codegen.JITCodeLibrary, "_codegen", "codegen", "get_pointer_to_function")
require(codegen.JITCPUCodegen, "_data_layout", "_pass_builder", "_module_pass_manager", "set_env")
require(lowering.Lower, "setup_function", "lower_expr", "lower_getitem", "lower_setitem")
require(lowering.Lower, "lower_assign", "storevar", "alloca_lltype", "_lower_call_normal")
require(typed_passes.NativeLowering, "_name", "lowering_class")
require(typing.Context, "resolve_function_type", "resolve_value_type")
require(builtins, "cast_int", "min_vararg", "max_vararg")
require(compiler.CompilerBase, "_compile_core")
require(typed_passes.PreLowerStripPhis, "_strip_phi_nodes")
require(ir.FunctionIR, "_definitions")


class _KernelLibrary(codegen.JITCodeLibrary):  # type: ignore[misc]
    """This holds a kernel's LLVM code, together with that of the helpers that it calls."""

    def _optimize_functions(self, module: Any) -> None:
        """Optimise only enough to keep small what is linked and stored."""
        module.data_layout = self._codegen._data_layout
        passes = binding.create_new_module_pass_manager()
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_dead_code_elimination_pass()
        passes.run(module, self._codegen._pass_builder())

    def _parts_called(self) -> dict[bytes, None]:
        """Take out the libraries that are still to be linked, and return their bitcode in order."""
        parts: dict[bytes, None] = {}
        for library in dict.fromkeys(self._linking_libraries):
            if isinstance(library, HelperLibrary):
                parts |= dict.fromkeys(library.parts)
            else:
                parts[library._get_module_for_linking().as_bitcode()] = None
        self._linking_libraries.clear()
        return parts


def _linked(module: Any, parts: Iterable[bytes]) -> Any:
    """Link into a module all that it calls in these parts, where callers come after callees."""
    # LLVM leaves out a function that nothing calls yet.
    for part in reversed([*parts]):
        module.link_in(binding.parse_bitcode(part))
    return module


class HelperLibrary(_KernelLibrary):
    """This holds the LLVM code of a helper, which never becomes machine code by itself."""

    _shared_module: Any

    def load_parts(self, parts: tuple[bytes, ...]) -> None:
        """Take the bitcode of a helper, after that of all it calls, as the finished contents."""
        self.parts, self._finalized = parts, True

    def add_ir_module(self, module: Any) -> None:
        """Take the helper's code, which an entry may be given more than once."""
        for function in module.functions:
            if function.blocks and not function.linkage:
                function.linkage = "linkonce_odr"
        self._final_module = binding.parse_assembly(cgutils.normalize_ir_text(str(module)))
        self._optimize_functions(self._final_module)

    def finalize(self) -> None:
        """Finish without linking, which would copy a helper once for each caller above it."""
        self.load_parts((*self._parts_called(), self._final_module.as_bitcode()))

    def _get_module_for_linking(self) -> Any:
        """Return the helper together with all that it calls, for users' code to link in."""
        if self._shared_module is None:
            self._shared_module = _linked(binding.parse_bitcode(self.parts[-1]), self.parts[:-1])
        return self._shared_module

    def get_pointer_to_function(self, name: str) -> int:
        """Return a null address, since a helper has no machine code."""
        return 0

    @property
    def codegen(self) -> Any:
        """Return this library in place of the code generator, so that it gets `set_env`."""
        return self

    def set_env(self, name: str, environment: Any) -> None:
        """Do nothing, since kernels use no Python objects."""


def make_helpers_private(module: Any) -> None:
    """Give internal linkage to those of our kernels that have been linked into this module.

    LLVM may then work out what they do, change how they are called, and drop those that it has
    inlined. The new name keeps other code from being linked to the changed function.
    """
    for function in module.functions:
        if function.linkage == binding.Linkage.linkonce_odr and "makao_sim" in function.name:
            function.linkage, function.name = "internal", f"{function.name}.private"


class _EntryLibrary(_KernelLibrary):
    def finalize(self) -> None:
        """Link each helper in once, and make machine code."""
        _linked(self._final_module, self._parts_called())
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Optimise an entry and all of its helpers together."""
        make_helpers_private(self._final_module)
        passes, builder = self._codegen._module_pass_manager(opt=2)  # Level 3 is no faster here.
        passes.run(self._final_module, builder)


class _KernelLower(lowering.Lower):  # type: ignore[misc]
    """This turns a typed kernel into LLVM code, in which a record's array is just its address.

    A negative index does not count from the end, since testing each index for its sign would take
    a sixth of the engine's time.
    """

    def setup_function(self, description: Any) -> None:
        """Declare the LLVM function, and forbid inlining it if it is marked @noinline."""
        super().setup_function(description)
        if getattr(self.func_ir.func_id.func, "is_noinline", False):
            self.function.attributes.add("noinline")

    def lower_assign(self, kind: Any, statement: Any) -> Any:
        """Lower a value. A kernel is called by name, and its address could not be stored."""
        if isinstance(kind, types.Dispatcher):
            return self.context.get_constant_null(kind)
        return super().lower_assign(kind, statement)

    def storevar(self, value: Any, name: str, argidx: int | None = None) -> None:
        """Assign to a variable, whose old value needs no releasing."""
        if name in self._singly_assigned_vars:
            self._blk_local_varmap[name] = value
        else:
            self.builder.store(value, self.getvar(name))

    def alloca_lltype(self, name: str, lltype: Any, datamodel: Any = None) -> Any:
        """Make room for a variable, without describing it to a debugger."""
        return cgutils.alloca_once(self.builder, lltype, name=name)

    def _lower_call_normal(self, function: Any, call: Any, signature: Any) -> Any:
        """Lower a call of a helper in a few instructions, since a kernel catches nothing."""
        if signature.recvr:
            return super()._lower_call_normal(function, call, signature)
        context, builder = self.context, self.builder
        values = self.fold_call_args(function, signature, call.args, call.vararg, call.kws)
        is_optional = isinstance(signature.return_type, types.Optional)
        if is_optional or not isinstance(function, types.Dispatcher):
            return context.get_function(function, signature)(builder, values, self.loc)
        helper = function.dispatcher.overloads[signature.args]
        self.library.add_linking_library(helper.library)
        callee = context.declare_function(self.module, helper.fndesc)
        arguments = context.get_arg_packer(signature.args).as_arguments(builder, values)
        with builder.goto_entry_block():
            result = builder.alloca(callee.args[0].type.pointee)
        # What the helper raises goes straight into the slot that this kernel was given for it.
        code = builder.call(callee, [result, self.function.args[1], *arguments])
        with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, code)):
            builder.ret(code)
        return context.get_returned_value(builder, signature.return_type, builder.load(result))

    def _pointer(self, array: Any, index: Any) -> Any:
        """Emit the address of an item of a record's array."""
        kind, context, builder = self.typeof(array.name), self.context, self.builder
        place = context.cast(builder, self.loadvar(index.name), self.typeof(index.name), types.intp)
        if context.enable_boundscheck:
            cgutils.do_boundscheck(context, builder, place, place.type(kind.shape[0]))
        start = context.data_model_manager[kind].get(builder, self.loadvar(array.name), "data")
        return builder.gep(start, [place], inbounds=True)

    def lower_expr(self, kind: Any, expr: Any) -> Any:
        """Lower an expression. A record's array gets its address, and no shape or strides."""
        if expr.op != "getattr" or not isinstance(kind, types.NestedArray):
            return super().lower_expr(kind, expr)
        model, item = self.context.data_model_manager[kind], self.context.get_data_type(kind.dtype)
        offset = self.typeof(expr.value.name).offset(expr.attr)
        start = cgutils.get_record_member(self.builder, self.loadvar(expr.value.name), offset, item)
        return model.set(self.builder, model.get_value_type()(None), start, "data")

    def lower_getitem(self, kind: Any, expr: Any, array: Any, index: Any, signature: Any) -> Any:
        """Lower `array[index]`, as a plain load if the array is a record's."""
        if not isinstance(signature.args[0], types.NestedArray):
            return super().lower_getitem(kind, expr, array, index, signature)
        item = signature.args[0].dtype
        value = self.context.unpack_value(self.builder, item, self._pointer(array, index))
        return self.context.cast(self.builder, value, item, kind)

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        """Lower `array[index] = value`, as a plain store if the array is a record's."""
        if not isinstance(signature.args[0], types.NestedArray):
            return super().lower_setitem(array, index, value, signature)
        given, item = self.typeof(value.name), signature.args[0].dtype
        stored = self.context.cast(self.builder, self.loadvar(value.name), given, item)
        return self.context.pack_value(self.builder, item, stored, self._pointer(array, index))


def lowering_pass(lower: type) -> Any:
    """Register and return a compiler pass that makes LLVM code with this subclass of `Lower`."""

    class Lowering(typed_passes.NativeLowering):  # type: ignore[misc]
        _name, lowering_class = lower.__name__, lower

    return register_pass(mutates_CFG=True, analysis_only=False)(Lowering)


def _of_two_or_more(of_a_tuple: Any) -> Any:
    """Return an intrinsic that gives its arguments, as one tuple, to another."""

    def gather(context: Any, *numbers: Any) -> Any:
        given = types.StarArgTuple.from_types(numbers)
        return of_a_tuple._defn(context, given) if len(numbers) > 1 else None

    return extending.intrinsic(gather)


# Numba would compile a whole function around each of these, for each mix of types.
_INLINE = {
    int: builtins.cast_int,
    min: _of_two_or_more(builtins.min_vararg),
    max: _of_two_or_more(builtins.max_vararg),
}
_PLAIN_CALLABLES = types.Function, types.NumberClass, types.Dispatcher


class _CachingTypingContext:
    """This wraps Numba's typing context, and remembers what an operator gives for some types.

    Working that out means trying every overload that NumPy and the rest have for it.
    """

    def __init__(self, context: Any) -> None:
        self._context = context

    def __getattr__(self, name: str) -> Any:
        return getattr(self._context, name)

    def resolve_value_type(self, value: Any) -> Any:
        """Return the type of a constant or a global, taking our form of a built-in function."""
        is_built_in = isinstance(value, BuiltinFunctionType | type)
        return self._context.resolve_value_type(_INLINE.get(value, value) if is_built_in else value)

    def resolve_function_type(self, function: Any, arguments: Any, keywords: Any) -> Any:
        """Return the signature of a call with arguments of these types."""
        if keywords or not isinstance(function, _PLAIN_CALLABLES):
            return self._context.resolve_function_type(function, arguments, keywords)
        return _cached_signature(self._context, function, tuple(arguments))


@functools.cache
def _cached_signature(context: Any, function: Any, arguments: tuple[Any, ...]) -> Any:
    """Return the signature of a call with these types, which Numba works out only once."""
    return context.resolve_function_type(function, arguments, {})


_LOWERING = lowering_pass(_KernelLower)()


def use_library(state: Any, library_class: Any) -> None:
    """Make the function that is being compiled go into a new library of this class."""
    state.library = library_class(state.targetctx.codegen(), state.func_id.func_qualname)
    state.library.enable_object_caching()


class EntryCompiler(compiler.CompilerBase):  # type: ignore[misc]
    """This compiles a kernel to machine code, with only the passes that kernels need."""

    library_class: Any = _EntryLibrary

    def _compile_core(self) -> Any:
        """Run the passes directly, since Numba's pipeline describes every record for each one.

        Kernels have no closures, `with`, array expressions, parallel loops or reference counts, so
        the passes for those are left out, and nothing works out when a variable dies.
        """
        state = self.state
        use_library(state, self.library_class)
        state.typingctx = _CachingTypingContext(state.typingctx)
        state.type_annotation = None  # It would keep each kernel's statements in memory.
        with rarely_collected(), ConfigStack().enter(state.flags.copy()):
            untyped_passes.TranslateByteCode().run_pass(state)
            untyped_passes.FixupArgs().run_pass(state)
            untyped_passes.GenericRewrites().run_pass(state)
            state.func_ir = ssa.reconstruct_ssa(state.func_ir)
            state.func_ir._definitions = ir_utils.build_definitions(state.func_ir.blocks)
            typed_passes.NopythonTypeInference().run_pass(state)
            typed_passes.PreLowerStripPhis()._strip_phi_nodes(state.func_ir)
            _LOWERING.run_pass(state)
            typed_passes.NoPythonBackend().run_pass(state)
        return state.cr

    # Python keeps frames in blocks of 16 kB, and maps and unmaps one for each call that crosses a
    # block's end. A frame of 64 kB gets a block of twice that, with room for all that it calls.
    _compile_core.__code__ = _compile_core.__code__.replace(co_stacksize=1 << 13)


class HelperCompiler(EntryCompiler):
    """This compiles a kernel only as far as LLVM code, for other kernels to link in."""

    library_class = HelperLibrary
