// x y + addend, and its remainder or quotient by the modulus, in five stages on a gated clock.
// A lane has one of 24 bits, and one of 12 for the high half of a packed word.
package Multiplier;

export Product(..), MultiplierSetting(..), Multiplier(..), mkMultiplier;

import Basics :: *;
import ClockGate :: *;
import Modulus :: *;

typedef enum {
   Remainder,  // x y mod q
   Quotient,   // floor((x y + floor(q/2)) / q)
   Shifted     // (x y + addend) >> shift
} Product deriving (Bits, Eq, FShow);

// Constant while an instruction runs.
typedef struct {
   Product product;
   UInt#(n) addend;  // zero for Remainder, and half the wide modulus for Quotient
   UInt#(5) shift;
} MultiplierSetting#(numeric type n) deriving (Bits, FShow);

interface Multiplier#(numeric type n);
   method Action put(UInt#(n) x, UInt#(n) y);
   method UInt#(TMul#(2, n)) whole;  // for Shifted: x y + addend, three cycles before the result
   method UInt#(n) result;
   // For Quotient: the exact value lay above the result.
   method Bool roundedDown;
endinterface

typedef struct {
   UInt#(TAdd#(n, 1)) quotient;  // the true one, or one less
   UInt#(TAdd#(n, 1)) low;  // of the product, then of what the quotient leaves: less than 2 wide
} Division#(numeric type n) deriving (Bits, FShow);

// floor(product / wide), or one less. Three shortcuts each lose less than their share of one:
// the product's low n - 3 bits 1/4, the reciprocal's rounding 1/4, and the columns below 2^(n - 1)
// of the multiplication (n - 1)/64. The last saves more than a third of its adders.
function UInt#(TAdd#(n, 1)) estimateQuotient(UInt#(TMul#(2, n)) product, Divisor#(n) divisor);
   Integer bits = valueOf(n);
   let reciprocal = {1'b1, pack(divisor.fraction)};
   UInt#(TMul#(2, TAdd#(n, 3))) top = resize(product >> (bits - 3));
   UInt#(TAdd#(n, 7)) sum = 0;
   for (Integer i = 0; i < bits + 3; i = i + 1)
      sum = sum + onlyIf(reciprocal[i] == 1, resize(top << i >> (bits - 1)));
   return resize(sum >> 6);
endfunction

module mkMultiplier#(ClockGate gate, Divisor#(n) divisor,
                     MultiplierSetting#(n) setting)(Multiplier#(n));
   Reg#(UInt#(n)) left <- mkGatedFlop(gate);
   Reg#(UInt#(n)) right <- mkGatedFlop(gate);
   Reg#(UInt#(TMul#(2, n))) product <- mkGatedFlop(gate);
   Reg#(Division#(n)) estimated <- mkGatedFlop(gate);
   Reg#(Division#(n)) subtracted <- mkGatedFlop(gate);
   Reg#(UInt#(n)) corrected <- mkGatedFlop(gate);
   Reg#(Bool) remainderHigh <- mkGatedFlop(gate);

   Bool divides = setting.product != Shifted;

   (* fire_when_enabled, no_implicit_conditions *)
   rule multiply;
      product <= resize(unsignedMul(left, right)) + resize(setting.addend);
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule estimate;
      let quotient = divides ? estimateQuotient(product, divisor)
                             : resize(product >> setting.shift);
      estimated <= Division {quotient: quotient, low: resize(product)};
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule subtract;
      let low = estimated.low - estimated.quotient * resize(divisor.wide);
      subtracted <= Division {quotient: estimated.quotient, low: low};
   endrule

   (* fire_when_enabled, no_implicit_conditions *)
   rule correct;
      UInt#(TAdd#(n, 2)) less = resize(subtracted.low) - resize(divisor.wide);
      Bool short = divides && msb(less) == 0;
      UInt#(n) remainder = short ? resize(less) : resize(subtracted.low);
      UInt#(n) quotient = resize(subtracted.quotient) + (short ? 1 : 0);
      corrected <= setting.product == Remainder ? remainder >> divisor.shift : quotient;
      remainderHigh <= remainder > setting.addend;
   endrule

   method Action put(UInt#(n) x, UInt#(n) y);
      left <= x;
      right <= y << onlyIf(divides, divisor.shift);
   endmethod

   method whole = product;
   method result = corrected;
   method roundedDown = remainderHigh;
endmodule

endpackage
