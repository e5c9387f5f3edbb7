"""What llmDecode reads, what it refuses, and its CPU reference against transformers' logits."""

import json
import math
import struct
import unittest
from array import array

from model_folder import TINY, ModelTest, Tensor, write_tensors

RECORDED = json.loads((TINY / "logits.json").read_text())  # By record_tiny.py.
VOCABULARY = 19
NORM, DOWN = "model.norm.weight", "model.layers.1.mlp.down_proj.weight"


class Reading(ModelTest):
    def last_logits(self) -> list[float]:
        file = self.folder / "logits"
        self.reply(f"--logits={file}", "--tokens=1", "--prompt", *map(str, RECORDED[0]["tokens"]))
        return array("f", file.read_bytes()).tolist()[-VOCABULARY:]

    def assert_as_recorded(self, case: int = 0) -> None:
        for got, want in zip(self.last_logits(), RECORDED[case]["last_logits"], strict=True):
            self.assertAlmostEqual(got, want, delta=1e-5)  # transformers worked in float.

    def test_the_reference_agrees_with_transformers(self) -> None:
        self.assertEqual(len({case["last_logits"][0] for case in RECORDED}), len(RECORDED))
        for i, case in enumerate(RECORDED):
            with self.subTest(case["change"]):
                self.configure(**case["change"])
                self.assert_as_recorded(i)

    def test_fp32_and_fp16(self) -> None:
        tensors = {name: tensor.as_dtype("F32", "f") for name, tensor in self.tensors.items()}
        write_tensors(self.weights, tensors | {DOWN: self.tensors[DOWN].as_dtype("F16", "e")})
        self.assert_as_recorded()

    def test_shards(self) -> None:
        shard_of = {name: f"part-{i % 3}.safetensors" for i, name in enumerate(self.tensors)}
        for shard in set(shard_of.values()):
            own = {name: self.tensors[name] for name in shard_of if shard_of[name] == shard}
            write_tensors(self.folder / shard, own)
        self.weights.unlink()
        index = self.folder / "model.safetensors.index.json"
        index.write_text(json.dumps({"weight_map": shard_of}))
        self.assert_as_recorded()

        (self.folder / "part-1.safetensors").unlink()
        self.assert_refusal(self.decode("--prompt=1"), "part-1.safetensors: No such file")
        index.write_text(json.dumps({"weight_map": {NORM: "../model.safetensors"}}))
        self.assert_refusal(self.decode("--prompt=1"), "a file of its own folder")

    def test_tied_embeddings(self) -> None:
        self.tensors["lm_head.weight"] = self.tensors["model.embed_tokens.weight"]
        write_tensors(self.weights, self.tensors)
        want = self.last_logits()
        del self.tensors["lm_head.weight"]
        write_tensors(self.weights, self.tensors)
        self.assert_refusal(self.decode("--prompt=1"), "lacks lm_head.weight")
        self.configure(tie_word_embeddings=True)
        self.assertEqual(self.last_logits(), want)

    def test_a_config_saved_on_windows(self) -> None:
        self.config.write_text(self.config.read_text(), encoding="utf-8-sig", newline="\r\n")
        self.assert_as_recorded()


class Replying(ModelTest):
    def test_it_ends_at_a_stop_or_at_the_models_length(self) -> None:
        whole = self.reply("--prompt", "1", "2", "--tokens=30")
        self.assertEqual(len(whole), 30)
        stopped = self.reply("--prompt", "1", "2", f"--stop={whole[9]}")
        self.assertEqual(stopped, whole[: whole.index(whole[9]) + 1])
        self.assertNotEqual(self.reply("--prompt", "1", "2", "--tokens=30", "--seed=2"), whole)
        self.configure(max_position_embeddings=7)
        self.assertEqual(self.reply("--prompt", "1", "2"), whole[:5])

    def test_tokens_are_drawn_by_the_softmax_of_their_logits(self) -> None:
        file, steps = self.folder / "logits", 2000
        reply = self.reply("--prompt=1", f"--tokens={steps}", "--temperature=0.7", f"logits={file}")
        logits = list(struct.iter_unpack(f"{VOCABULARY}f", file.read_bytes()))

        def chi_squared(temperature: float) -> float:
            weights = [[math.exp(logit / temperature) for logit in row] for row in logits]
            expected = [sum(row[t] / sum(row) for row in weights) for t in range(VOCABULARY)]
            return sum((reply.count(t) - due) ** 2 / due for t, due in enumerate(expected))

        limit = 42.3  # Exceeded one time in 1000, with 18 degrees of freedom.
        self.assertLess(chi_squared(0.7), limit)
        self.assertGreater(chi_squared(1), limit)


class Refusing(ModelTest):
    def refuses(self, words: str, *arguments: str) -> None:
        with self.subTest(words):
            self.assert_refusal(self.decode(*(arguments or ["--prompt=1"])), words)

    def test_missing_and_cut_off_files(self) -> None:
        for file in self.weights, self.config:
            whole = file.read_bytes().rstrip()
            for length in 0, 5, 8, 100, len(whole) // 2, len(whole) - 1:
                file.write_bytes(whole[:length])
                self.refuses(f"{file.name} is cut off")
            file.unlink()
            self.refuses(f"{file.name}: No such file")

    def test_files_of_other_kinds(self) -> None:
        self.weights.write_bytes(self.weights.read_bytes() + b"more")
        self.refuses("do not add up")
        self.weights.write_text("version https://git-lfs.github.com/spec/v1\n")
        self.refuses("git lfs pull")
        self.weights.write_text("<!doctype html><title>Not found</title>")
        self.refuses("is no safetensors file")
        self.config.write_text(self.config.read_text(), encoding="utf-16")
        self.refuses("UTF-8")

    def test_other_architectures(self) -> None:
        for name, value, words in (
            ("model_type", "gpt2", "the model_type 'gpt2', and only 'llama'"),
            ("model_type", "a\x1b[2J\nb", "only 'llama'"),
            ("hidden_act", "gelu", "the hidden_act 'gelu'"),
            ("attention_bias", True, '"attention_bias", which is not supported'),
            ("mlp_bias", True, '"mlp_bias", which is not supported'),
            ("quantization_config", {"bits": 4}, '"quantization_config", which is not supported'),
            ("partial_rotary_factor", 0.5, '"partial_rotary_factor", which is not supported'),
            ("rope_scaling", {"rope_type": "yarn"}, "the rope_type 'yarn'"),
        ):
            self.configure(**{name: value})
            self.refuses(words)

    def test_sizes_that_are_impossible_or_not_the_files(self) -> None:
        for name, value, words in (
            ("hidden_size", None, 'a whole number from 1 up as "hidden_size"'),
            ("hidden_size", "16", 'a whole number from 1 up as "hidden_size"'),
            ("vocab_size", 1e30, 'a whole number from 1 up as "vocab_size"'),
            ("rms_norm_eps", -1, 'a positive number as "rms_norm_eps"'),
            ("hidden_size", 20, "multiples of 8"),
            ("num_key_value_heads", 3, "a multiple of the key-value heads"),
            ("vocab_size", 4000000, "as 19 x 16, where config.json makes it 4000000 x 16"),
            ("num_key_value_heads", 4, "k_proj.weight as 16 x 16, where"),
            ("num_hidden_layers", 3, "lacks model.layers.2."),
            ("num_hidden_layers", 1, "has no place for: model.layers.1."),
        ):
            self.configure(**{name: value})
            self.refuses(words)

    def test_wrong_tensors(self) -> None:
        norm, down = self.tensors[NORM], self.tensors[DOWN]
        for name, tensor, words in (
            (DOWN, down._replace(shape=[24, 16]), "as 24 x 16, where config.json makes it 16 x 24"),
            (NORM, norm._replace(dtype="I16"), "as I16, and only BF16, F16 and F32"),
            (NORM, norm._replace(data=norm.data[2:]), "do not fit its shape"),
            (NORM, norm._replace(data=norm.data[2:] + b"\xc0\x7f"), f"a NaN in {NORM}"),
            ("q.bias", Tensor("BF16", [1], b"\0\0"), "has no place for: q.bias"),
        ):
            write_tensors(self.weights, self.tensors | {name: tensor})
            self.refuses(words)

    def test_wrong_requests(self) -> None:
        self.refuses("'19' is no token", "--prompt=19")
        self.refuses("'hello' is no token", "--prompt=1", "--stop=hello")
        self.refuses("need a --prompt", "--tokens=1")
        self.refuses("--layers does not go with --model", "--prompt=1", "--layers=2")
        self.refuses("cannot write", "--prompt=1", f"--logits={self.folder}/absent/logits")
        self.configure(max_position_embeddings=2)
        self.refuses("leaves none", "--prompt", "1", "2")


if __name__ == "__main__":
    unittest.main()
