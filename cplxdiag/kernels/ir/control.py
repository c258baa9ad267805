"""The paths through one function. A block runs once for all that reach it, after they merge."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from cplxdiag.kernels.ir.bits import TRUE, Bits, Undefined, Unreadable
from cplxdiag.kernels.ir.integers import compare
from cplxdiag.kernels.ir.logic import negation
from cplxdiag.kernels.ir.memory import Memory
from cplxdiag.kernels.ir.module import Function, Module
from cplxdiag.kernels.ir.paths import Loop, State, block_order, merged
from cplxdiag.kernels.ir.statements import Instruction
from cplxdiag.kernels.ir.syntax import Operand
from cplxdiag.kernels.ir.views import Uninitialised, as_bit

# How often a loop may come round after it has ended for some operands.
MOST_EARLY_EXITS = 128
# The block that returning paths wait at, and the register that holds their result.
RETURN = "return"


def value_of(operand: Operand, state: State) -> Bits:
    return state.registers[operand.value] if isinstance(operand.value, str) else operand.value


class Control:
    def __init__(
        self, module: Module, function: Function, run_block: Callable[[str, State], None]
    ) -> None:
        self._module, self._function, self._run_block = module, function, run_block
        self._waiting: dict[str, list[State]] = defaultdict(list)

    def run(self, state: State) -> list[State]:
        """The states in which the function returns."""
        entry = next(iter(self._function.blocks))
        self._waiting[entry].append(state)
        self._run_in_order(block_order(self._function.successors, [entry]))
        return self._waiting[RETURN]

    def merged(self, states: Sequence[State]) -> State:
        return merged(states, Memory(self._module, {}).content)

    def _run_in_order(self, order: Sequence[str | Loop]) -> None:
        for item in order:
            if isinstance(item, Loop):
                self._unroll(item)
            elif item in self._waiting:
                self._run_block(item, self.merged(self._waiting.pop(item)))

    def _unroll(self, loop: Loop) -> None:
        early_exits = 0
        while loop.blocks & self._waiting.keys():
            if early_exits > MOST_EARLY_EXITS:
                header = self._function.blocks[str(loop.body[0])]
                error = Unreadable(
                    "this loop ends when the operands say so, and may go on for more than "
                    f"{MOST_EARLY_EXITS} turns"
                )
                error.place = next(filter(None, map(self._module.place, header[::-1])), "")
                raise error
            before = self._count_outside(loop)
            self._run_in_order(loop.body)
            early_exits += self._count_outside(loop) > before

    def _count_outside(self, loop: Loop) -> int:
        return sum(len(states) for to, states in self._waiting.items() if to not in loop.blocks)

    def leave(self, block: str, last: Instruction, state: State) -> None:
        """Follow the instruction that ends a block. A path that is `unreachable` just ends."""
        operands = last.operands
        if last.opcode == "ret":
            result = value_of(operands[0], state) if operands else Undefined(0)
            self._waiting[RETURN].append(State(state.path, {RETURN: result}, state.memory))
        elif last.opcode == "invoke" or len(operands) == 1:
            self._jump(block, self._function.successors[block][0], state)
        elif last.opcode != "unreachable":
            self._branch(block, operands, state)

    def _branch(self, block: str, operands: Sequence[Operand], state: State) -> None:
        """A br has a bit and two blocks. A switch has a value, a default, and pairs of cases."""
        tested = value_of(operands[0], state)
        if isinstance(tested, Undefined):
            raise Uninitialised
        if len(operands) == 3:
            cases, default = [(as_bit(tested), operands[1])], operands[2]
        else:
            tests = (compare("eq", tested, value_of(key, state)) for key in operands[2::2])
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
            incoming[phi.result] = value_of(phi.operands[2 * sources.index(source)], state)
        state.registers.update(incoming)
        self._waiting[destination].append(state)
