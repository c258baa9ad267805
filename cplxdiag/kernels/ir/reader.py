"""Runs a module's functions on symbolic values, along every path at once."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import count

from cplxdiag.kernels.ir import integers
from cplxdiag.kernels.ir.bits import TRUE, Bits, Const, Pointer, Undefined, Unreadable, negation
from cplxdiag.kernels.ir.c_library import library_function
from cplxdiag.kernels.ir.instructions import INSTRUCTIONS
from cplxdiag.kernels.ir.intrinsics import C_UTILITIES, HINTS, INTRINSICS
from cplxdiag.kernels.ir.layout import Type
from cplxdiag.kernels.ir.memory import MOST_BYTES, Memory, start_of
from cplxdiag.kernels.ir.module import Function, Module, plain_name
from cplxdiag.kernels.ir.naming import named
from cplxdiag.kernels.ir.operation import Handler, Operation
from cplxdiag.kernels.ir.paths import Loop, State, block_order, merged
from cplxdiag.kernels.ir.syntax import NAME, Instruction, Operand
from cplxdiag.kernels.ir.views import Uninitialised, as_bit
from cplxdiag.kernels.targets import Target

MOST_INSTRUCTIONS = 200_000
# How often a loop may come round when it could have ended, for some operands.
MOST_EARLY_EXITS = 128
_DEEPEST_CALL = 64

_FAST_MATH = {"fast", "reassoc", "nnan", "ninf", "nsz", "arcp", "contract", "afn"}
_DEBUG_RECORD = re.compile(rf"#dbg_(declare|value)\((.*) (%{NAME}), (!\d+), !DIExpression\(\)")
_TYPE_SUFFIXES = re.compile(r"(\.(v\d+)?(f|i|p|bf|ppcf)\d+)+$")
_RETURN = "return"


class Reader:
    """`externals` gives the meaning of further functions that the module only declares.

    With `imposes_target`, the CPU that the module was compiled for has no say in what is fused.
    """

    def __init__(
        self,
        module: Module,
        target: Target,
        externals: Mapping[str, Handler] = {},
        imposes_target: bool = False,
    ) -> None:
        self.module, self.target, self.externals = module, target, externals
        self.imposes_target = imposes_target
        self.state = State((), {}, {})
        self.variables: dict[str, str] = {}  # by object
        self.object_types: dict[str, Type] = {}
        self.instructions_run = self.depth = 0
        self._objects = count()

    @property
    def memory(self) -> Memory:
        return Memory(self.module, self.state.memory)

    def allocate(self, content: Bits, state: State | None = None) -> Pointer:
        base = f"object {next(self._objects)}"
        (state or self.state).memory[base] = content
        return start_of(base)

    def call(self, name: str, arguments: Sequence[Bits]) -> Bits:
        """Run a function, such as "@divide", and leave its stores in `memory`."""
        try:
            end = _Frame(self, self.module.function(name), "").run(self.state, arguments)
        except RecursionError:
            raise Unreadable("its branches are nested too deeply") from None
        if end is None:
            raise Unreadable(f"{plain_name(name)} never returns")
        self.state.memory = end.memory
        return end.registers[_RETURN]


class _Frame:
    """One call. Each block runs once for all the paths that reach it, after they are merged."""

    def __init__(self, reader: Reader, function: Function, place: str) -> None:
        self._reader, self._module, self._function = reader, reader.module, function
        self._target = reader.target if reader.imposes_target else function.refined(reader.target)
        # The user's line, which inside a library's function is the one that called it.
        self._place = place
        self._waiting: dict[str, list[State]] = defaultdict(list)
        self._locals: list[str] = []

    def run(self, caller: State, arguments: Sequence[Bits]) -> State | None:
        state = State(caller.path, {}, dict(caller.memory))
        for parameter, value in zip(self._function.parameters, arguments, strict=True):
            if copied := parameter.attributes.get("byval"):
                content = Memory(self._module, state.memory).load(value, copied.size)
                value = self._allocate(state, content, copied)
            state.registers[str(parameter.value)] = value
        entry = next(iter(self._function.blocks))
        self._waiting[entry].append(state)
        self._run_in_order(block_order(self._function.successors, [entry]))
        self._function.check_attributes()  # only now, since an instruction's flags have a line
        if not self._waiting[_RETURN]:
            return None
        for state in self._waiting[_RETURN]:
            for base in self._locals:
                state.memory.pop(base, None)
        return self._merged(_RETURN)

    def _merged(self, block: str) -> State:
        return merged(self._waiting.pop(block), Memory(self._module, {}).content)

    def _run_in_order(self, order: Sequence[str | Loop]) -> None:
        for item in order:
            if isinstance(item, Loop):
                self._unroll(item)
            elif item in self._waiting:
                self._run_block(item, self._merged(item))

    def _unroll(self, loop: Loop) -> None:
        early_exits = 0
        while loop.blocks & self._waiting.keys():
            if early_exits > MOST_EARLY_EXITS:
                header = self._function.blocks[str(loop.body[0])]
                error = Unreadable("the number of turns of this loop depends on the operands")
                error.place = next(filter(None, map(self._module.place, header[::-1])), self._place)
                raise error
            before = self._count_outside(loop)
            self._run_in_order(loop.body)
            early_exits += self._count_outside(loop) > before

    def _count_outside(self, loop: Loop) -> int:
        return sum(len(states) for to, states in self._waiting.items() if to not in loop.blocks)

    def _run_block(self, block: str, state: State) -> None:
        lines = self._function.blocks[block]
        self._reader.instructions_run += len(lines)
        try:
            for line in lines:
                if line.startswith("#"):
                    self._name_variable(line, state)
                    continue
                self._place = self._module.place(line) or self._place
                if not self._execute(self._module.instruction(line), block, state):
                    return
            if self._reader.instructions_run > MOST_INSTRUCTIONS:
                raise Unreadable(f"it runs for more than {MOST_INSTRUCTIONS:,} instructions")
        except Unreadable as error:
            error.place = error.place or self._place
            raise

    def _execute(self, instruction: Instruction, block: str, state: State) -> bool:
        """Whether the path goes on."""
        _check_flags(instruction)
        result, opcode, operands = instruction.result, instruction.opcode, instruction.operands
        if opcode in ("call", "invoke"):
            if not self._call(instruction, state):
                return False
            if opcode == "invoke":
                self._jump(block, self._function.successors[block][0], state)
        elif opcode in ("br", "switch"):
            self._branch(operands, block, state)
        elif opcode == "ret":
            value = _value(operands[0], state) if operands else Undefined(0)
            self._waiting[_RETURN].append(State(state.path, {_RETURN: value}, state.memory))
        elif opcode == "alloca":
            copies = (
                self._operation(instruction, opcode, operands, state).number(0) if operands else 1
            )
            type = (
                self._module.layout.array(copies, instruction.type)
                if operands
                else instruction.type
            )
            if type.size > MOST_BYTES:
                raise Unreadable(f"it has a variable of more than {MOST_BYTES:,} bytes")
            state.registers[result] = self._allocate(state, Undefined(8 * type.size), type)
        elif opcode == "store":
            value, address = (_value(operand, state) for operand in operands)
            Memory(self._module, state.memory).store(address, value, instruction.alignment)
            self._name_content(address, state)
        elif opcode in INSTRUCTIONS:
            operation = self._operation(instruction, opcode, operands, state)
            state.registers[result] = INSTRUCTIONS[opcode](operation)
        elif opcode not in ("phi", "unreachable"):
            raise Unreadable(f"it has the instruction {opcode}")
        return True

    def _operation(
        self, instruction: Instruction, name: str, operands: Sequence[Operand], state: State
    ) -> Operation:
        values, types = [_value(each, state) for each in operands], [each.type for each in operands]
        layout, memory = self._module.layout, Memory(self._module, state.memory)
        return Operation(
            instruction, name, values, types, self._place, self._target, layout, memory
        )

    def _allocate(self, state: State, content: Bits, type: Type) -> Pointer:
        pointer = self._reader.allocate(content, state)
        self._locals.append(pointer.base)
        self._reader.object_types[pointer.base] = type
        return pointer

    def _branch(self, operands: Sequence[Operand], block: str, state: State) -> None:
        if len(operands) == 1:
            self._jump(block, str(operands[0].value), state)
            return
        tested = _value(operands[0], state)
        if isinstance(tested, Undefined):
            raise Uninitialised
        if len(operands) == 3:
            cases, default = [(as_bit(tested), operands[1])], operands[2]
        else:
            tests = (integers.compare("eq", tested, _value(key, state)) for key in operands[2::2])
            cases, default = [*zip(tests, operands[3::2], strict=True)], operands[1]
        rest: State | None = state
        for test, destination in [*cases, (TRUE, default)]:
            if rest and (taken := rest.given(test)):
                self._jump(block, str(destination.value), taken)
            rest = rest and rest.given(negation(test))

    def _jump(self, source: str, destination: str, state: State) -> None:
        """Each phi takes its value on the way in, so that merging paths selects among them."""
        incoming = {}
        for line in self._function.blocks[destination]:
            if " = phi " not in line:
                break
            phi = self._module.instruction(line)
            sources = [operand.value for operand in phi.operands[1::2]]
            incoming[phi.result] = _value(phi.operands[2 * sources.index(source)], state)
        state.registers.update(incoming)
        self._waiting[destination].append(state)

    def _call(self, instruction: Instruction, state: State) -> bool:
        callee, *operands = instruction.operands
        address = _value(callee, state)
        if not isinstance(address, Pointer):
            raise Unreadable("which function it calls depends on the operands")
        name = address.base
        if name[1:].startswith(HINTS):
            return True
        if not self._module.defines(name):
            handler = self._meaning(name)
            operation = self._operation(instruction, plain_name(name), operands, state)
            state.registers[instruction.result] = handler(operation)
            for value in operation.values:
                self._name_content(value, state)
            return True
        function = self._module.function(name)
        if [each.type.width for each in function.parameters] != [o.type.width for o in operands]:
            raise Unreadable(f"it calls {plain_name(name)} with the wrong arguments")
        if self._reader.depth == _DEEPEST_CALL:
            raise Unreadable(f"the recursion of {plain_name(name)} has no fixed depth")
        self._reader.depth += 1
        arguments = [_value(operand, state) for operand in operands]
        end = _Frame(self._reader, function, self._place).run(state, arguments)
        self._reader.depth -= 1
        if end:
            state.memory, state.registers[instruction.result] = end.memory, end.registers[_RETURN]
        return end is not None

    def _meaning(self, symbol: str) -> Handler:
        name = symbol[1:]
        if name.startswith("llvm."):
            handler = INTRINSICS.get(_TYPE_SUFFIXES.sub("", name.removeprefix("llvm.")))
        else:
            handler = library_function(name) or C_UTILITIES.get(name)
        if handler := self._reader.externals.get(name, handler):
            return handler
        raise Unreadable(f"it calls {plain_name(symbol)}, whose steps are not known")

    def _name_variable(self, line: str, state: State) -> None:
        """A debug record ties a variable to an object or, in optimised code, to a register."""
        record = _DEBUG_RECORD.match(line)
        if not (record and record[3] in state.registers):
            return
        name, value = self._module.variable_name(record[4]), state.registers[record[3]]
        if name and record[1] == "value":
            type = self._module.parser(record[2]).type()
            state.registers[record[3]] = named(value, name, type, self._module.layout)
        elif name and isinstance(value, Pointer) and value.offset == Const(value.width, 0):
            self._reader.variables[value.base] = name

    def _name_content(self, address: Bits, state: State) -> None:
        if isinstance(address, Pointer) and address.base in self._reader.object_types:
            base = address.base
            if base in self._reader.variables and base in state.memory:
                name, type = self._reader.variables[base], self._reader.object_types[base]
                state.memory[base] = named(state.memory[base], name, type, self._module.layout)


def _value(operand: Operand, state: State) -> Bits:
    if isinstance(operand.value, str):
        return state.registers[operand.value]
    return operand.value


def _check_flags(instruction: Instruction) -> None:
    flags = _FAST_MATH.intersection(instruction.words)
    callee = instruction.operands[0].value if flags and instruction.opcode == "call" else None
    # C itself lets fmax and fmin return either zero, and Clang marks them so.
    if isinstance(callee, Pointer) and callee.base.startswith(("@llvm.maxnum", "@llvm.minnum")):
        flags -= {"nsz"}
    if flags:
        raise Unreadable(
            f"it has fast-math flags ({', '.join(sorted(flags))}), "
            "which leave the result to the code generator"
        )
