module Shop
  module Priced
    def fee
      3
    end
  end

  class Cart
    include Priced
    LIMIT = 10
    QUERY = <<~SQL
      select 1
    SQL

    def subtotal
      41
    end

    def total
      log("a b")
      subtotal + self.fee + 7
    end
  end
end

module Shop
  class Cart
    def sibling
      55
    end

    def self.empty? = true
  end
end
