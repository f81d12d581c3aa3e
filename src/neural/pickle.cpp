#include "neural/pickle.h"

#include <cstdint>
#include <unordered_map>
#include <utility>

#include "base/error.h"

namespace earmark {
namespace {

// Objects refer to each other by index, so that neither sharing nor nesting costs anything.
using Id = size_t;

struct Object {
  size_t number = 0;
  std::string_view text{};  // of a string, or a callable's name
  std::vector<Id> items{};  // a sequence's items, a dictionary's keys and values in turn, or a call's arguments
};

class Pickle {
 public:
  explicit Pickle(std::string_view& bytes) {
    for (auto code = take_number<uint8_t>(bytes); code != '.'; code = take_number<uint8_t>(bytes)) step(code, bytes);
    root_ = pop();
  }

  const Object& root() const { return objects_[root_]; }

  const Object& item(const Object& object, size_t index) const {
    if (index >= object.items.size()) damaged();
    return objects_[object.items[index]];
  }

  std::vector<size_t> numbers(const Object& object) const {
    std::vector<size_t> numbers;
    numbers.reserve(object.items.size());
    for (const Id id : object.items) numbers.push_back(objects_[id].number);
    return numbers;
  }

 private:
  [[noreturn]] static void damaged() { throw ModelError("the weights' index is damaged"); }

  void step(uint8_t code, std::string_view& bytes) {
    switch (code) {
      case 0x80:  // PROTO
        take_bytes(bytes, 1);
        return;
      case '(':  // MARK
        return marks_.push_back(stack_.size());
      case 'K':  // BININT1
        return push({.number = take_number<uint8_t>(bytes)});
      case 'M':  // BININT2
        return push({.number = take_number<uint16_t>(bytes)});
      case 'J':  // BININT
        return push({.number = take_number<uint32_t>(bytes)});
      case 0x8a:  // LONG1
        return push({.text = take_bytes(bytes, take_number<uint8_t>(bytes))});
      case 'G':  // BINFLOAT
        return push({.text = take_bytes(bytes, sizeof(double))});
      case 'X':  // BINUNICODE
        return push({.text = take_bytes(bytes, take_number<uint32_t>(bytes))});
      case 'c':  // GLOBAL: a module and a name
        take_line(bytes);
        return push({.text = take_line(bytes)});
      case 'N':   // NONE
      case 0x88:  // NEWTRUE
      case 0x89:  // NEWFALSE
      case ')':   // EMPTY_TUPLE
      case ']':   // EMPTY_LIST
      case '}':   // EMPTY_DICT
        return push({});
      case 't':  // TUPLE
        return push({.items = pop_to_mark()});
      case 0x85:  // TUPLE1
      case 0x86:
      case 0x87:
        return push({.items = pop_last(code - 0x84U)});
      case 'e':  // APPENDS
      case 'u':  // SETITEMS
        return extend(pop_to_mark());
      case 'a':  // APPEND
        return extend(pop_last(1));
      case 's':  // SETITEM
        return extend(pop_last(2));
      case 'R': {  // REDUCE
        const Id arguments = pop();
        const std::string_view callable = objects_[pop()].text;
        return push(
            {.text = callable, .items = callable == "OrderedDict" ? std::vector<Id>() : std::vector{arguments}});
      }
      case 'b':  // BUILD
        pop();
        return;
      case 'Q':  // BINPERSID: the tuple that describes a storage stands for it
        return;
      case 'q':  // BINPUT
      case 'r':
        memo_[take_index(code == 'q', bytes)] = top();
        return;
      case 'h':  // BINGET
      case 'j': {
        const auto found = memo_.find(take_index(code == 'h', bytes));
        if (found == memo_.end()) damaged();
        return stack_.push_back(found->second);
      }
      default:
        throw ModelError("the weights' index uses pickle opcode {:#04x}, which plain tensors do not need", code);
    }
  }

  static uint32_t take_index(bool one_byte, std::string_view& bytes) {
    return one_byte ? take_number<uint8_t>(bytes) : take_number<uint32_t>(bytes);
  }

  static std::string_view take_line(std::string_view& bytes) {
    const std::string_view line = take_bytes(bytes, bytes.find('\n'));
    bytes.remove_prefix(1);
    return line;
  }

  void push(Object object) {
    stack_.push_back(objects_.size());
    objects_.push_back(std::move(object));
  }

  Id top() const {
    if (stack_.empty()) damaged();
    return stack_.back();
  }

  Id pop() { return pop_last(1).front(); }

  std::vector<Id> pop_last(size_t count) {
    if (count > stack_.size()) damaged();
    std::vector<Id> items(stack_.end() - static_cast<ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::vector<Id> pop_to_mark() {
    if (marks_.empty()) damaged();
    const size_t mark = marks_.back();
    marks_.pop_back();
    return pop_last(stack_.size() - mark);
  }

  void extend(const std::vector<Id>& more) {
    std::vector<Id>& items = objects_[top()].items;
    items.insert(items.end(), more.begin(), more.end());
  }

  std::vector<Object> objects_;
  std::vector<Id> stack_;
  std::vector<size_t> marks_;
  std::unordered_map<uint32_t, Id> memo_;
  Id root_ = 0;
};

bool is_row_major(const std::vector<size_t>& shape, const std::vector<size_t>& strides) {
  if (shape.size() != strides.size()) return false;
  size_t expected = 1;
  for (size_t axis = shape.size(); axis-- > 0; expected *= shape[axis]) {
    if (shape[axis] > 1 && strides[axis] != expected) return false;
  }
  return true;
}

}  // namespace

std::string_view take_bytes(std::string_view& bytes, size_t count) {
  if (count > bytes.size()) throw ModelError("the weights are cut short");
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

std::vector<PickledTensor> read_pickled_tensors(std::string_view& bytes, std::string_view section) {
  const Pickle pickle(bytes);
  const Object* dictionary = &pickle.root();
  for (size_t i = 0; !section.empty() && i < pickle.root().items.size(); i += 2) {
    if (pickle.item(pickle.root(), i).text == section) dictionary = &pickle.item(pickle.root(), i + 1);
  }
  std::vector<PickledTensor> tensors;
  for (size_t i = 0; i < dictionary->items.size(); i += 2) {
    const Object& call = pickle.item(*dictionary, i + 1);
    if (call.text != "_rebuild_tensor_v2") continue;
    // The arguments are (("storage", type, key, ...), offset, shape, strides, ...).
    const Object& arguments = pickle.item(call, 0);
    const Object& storage = pickle.item(arguments, 0);
    if (pickle.item(storage, 1).text != "FloatStorage") continue;
    tensors.push_back({.name = std::string(pickle.item(*dictionary, i).text),
                       .storage = std::string(pickle.item(storage, 2).text),
                       .offset = pickle.item(arguments, 1).number,
                       .shape = pickle.numbers(pickle.item(arguments, 2))});
    if (!is_row_major(tensors.back().shape, pickle.numbers(pickle.item(arguments, 3)))) {
      throw ModelError("tensor {} is not stored row by row", tensors.back().name);
    }
  }
  return tensors;
}

std::vector<std::string> read_pickled_strings(std::string_view& bytes) {
  const Pickle pickle(bytes);
  std::vector<std::string> strings;
  strings.reserve(pickle.root().items.size());
  for (size_t i = 0; i < pickle.root().items.size(); ++i) strings.emplace_back(pickle.item(pickle.root(), i).text);
  return strings;
}

void skip_pickle(std::string_view& bytes) { const Pickle skipped(bytes); }

}  // namespace earmark
