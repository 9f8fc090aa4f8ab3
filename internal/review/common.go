package review

// maxComparisons bounds the work of comparing two lists. Beyond it, only their common ends are paired.
const maxComparisons = 4_000_000

// common returns, in order, the pairs of indexes of a longest common subsequence of two lists.
// Their ends are paired before their starts, so that a list's number is not taken for the text's first digit.
func common(n, m int, same func(i, j int) bool) [][2]int {
	tail, head := 0, 0
	for tail < min(n, m) && same(n-1-tail, m-1-tail) {
		tail++
	}
	for head+tail < min(n, m) && same(head, head) {
		head++
	}
	pairs := make([][2]int, 0, min(n, m))
	for i := range head {
		pairs = append(pairs, [2]int{i, i})
	}
	if rows, cols := n-head-tail, m-head-tail; rows > 0 && cols > 0 && rows <= maxComparisons/cols {
		// longest[i*width+j] is the length of what is common from i and j on.
		width := cols + 1
		longest := make([]int32, (rows+1)*width)
		for i := rows - 1; i >= 0; i-- {
			for j := cols - 1; j >= 0; j-- {
				if same(head+i, head+j) {
					longest[i*width+j] = longest[(i+1)*width+j+1] + 1
				} else {
					longest[i*width+j] = max(longest[(i+1)*width+j], longest[i*width+j+1])
				}
			}
		}
		for i, j := 0, 0; i < rows && j < cols; {
			switch {
			case longest[i*width+j+1] == longest[i*width+j]:
				j++
			case same(head+i, head+j):
				pairs = append(pairs, [2]int{head + i, head + j})
				i, j = i+1, j+1
			default:
				i++
			}
		}
	}
	for i := tail; i > 0; i-- {
		pairs = append(pairs, [2]int{n - i, m - i})
	}
	return pairs
}
